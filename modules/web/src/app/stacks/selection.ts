import type { Linked } from "../api/reads";
import type { Triaged } from "./statuses.svelte";

export interface Listed extends Triaged {
  title: string;
  /** It has left the page, and stays in sight only while it is selected. */
  departed?: boolean;
}

/** A fresh page, with each selected row that it lacks still in its former place. */
export function keepSelected<Row extends { id: string }>(
  earlier: Linked<Row[]>,
  fresh: Linked<Row[]>,
  selected: ReadonlySet<string>,
): Linked<Row[]> {
  const rows = [...fresh.body];
  earlier.body.forEach((row, place) => {
    if (selected.has(row.id) && !rows.some(({ id }) => id === row.id)) {
      rows.splice(place, 0, { ...row, departed: true });
    }
  });
  return { ...fresh, body: rows };
}
