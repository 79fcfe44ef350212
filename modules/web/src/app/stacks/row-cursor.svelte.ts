import { tick } from "svelte";
import { address } from "../navigation/address.svelte";
import { wasChangedHere } from "./statuses.svelte";

interface Place {
  /** The address of the list. */
  list: string;
  id: string;
  index: number;
}

/** Outlives the table, so that coming back from a stack goes on from that stack. */
let place: Place | undefined;

/** The keyboard's place among rows that come and go. Only a row that holds the focus is current. */
export class RowCursor {
  id = $state<string>();

  constructor(
    private readonly ids: () => string[],
    private readonly body: () => HTMLTableSectionElement | undefined,
  ) {}

  entered(id: string): void {
    this.id = id;
    place = { list: address.href, id, index: this.ids().indexOf(id) };
  }

  /** A row also loses the focus as it is moved, when no state may change. */
  async left(): Promise<void> {
    await Promise.resolve();
    if (!this.body()?.contains(document.activeElement)) this.id = undefined;
  }

  move(by: 1 | -1): void {
    const from = place?.list === address.href ? place : undefined;
    const index = from ? this.ids().indexOf(from.id) : -1;
    // Where a row has left, the next one stands in its place.
    this.focus(index >= 0 ? index + by : (from?.index ?? 0) + Math.min(by, 0));
  }

  /** Call before the rows change, since one that moves or leaves drops the focus. */
  async holdFocus(): Promise<void> {
    if (!this.body()?.contains(document.activeElement)) return;
    await tick();
    if (document.activeElement === document.body) this.resume();
  }

  /** Only the viewer's own change leads on to the next row. Another's must not aim their next key. */
  resume(): void {
    if (place?.list !== address.href) return;
    const index = this.ids().indexOf(place.id);
    if (index >= 0 || wasChangedHere(place.id)) {
      this.focus(index >= 0 ? index : place.index, { preventScroll: true });
    }
  }

  private focus(index: number, options?: FocusOptions): void {
    const within = Math.max(0, Math.min(index, this.ids().length - 1));
    this.body()?.rows[within]?.querySelector("a")?.focus(options);
  }
}
