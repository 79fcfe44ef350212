<!-- @component Rollups or their indexes, each with the state of its build. -->
<script lang="ts" generics="Item extends Schema['RollupState']">
  import type { Schema } from "../../api/types";
  import { count } from "../../format/numbers";
  import { openProject } from "../../shell/project";
  import Prompt from "../../ui/Prompt.svelte";
  import Listing from "../Listing.svelte";
  import { EVENT_KINDS } from "./rollup-words";

  interface Props {
    items: Item[];
    nameOf: (item: Item) => string;
    empty: string;
    /** What is asked before a drop, and what follows from one. */
    warning: { title: string; text: string };
    drop: (id: string) => Promise<unknown>;
  }

  const { items, nameOf, empty, warning, drop }: Props = $props();
  const TONES = { ready: "good", building: "warn", failed: "bad" };
  const project = openProject();

  function describe(item: Item) {
    const { id, events, backfill } = item;
    const progress =
      backfill &&
      `${count(backfill.events_done)} of ${count(backfill.events_total)} events rebuilt`;
    return {
      key: id,
      name: nameOf(item),
      about: [
        events.map((event) => EVENT_KINDS.get(event) ?? event).join(", ") || "All events",
        progress,
        backfill?.error,
      ]
        .filter(Boolean)
        .join(" · "),
    };
  }
</script>

<Listing {items} {describe} {empty}>
  {#snippet controls({ id, state, backfill })}
    {#if backfill}
      <progress
        aria-label="Events rebuilt"
        value={backfill.events_done ?? 0}
        max={backfill.events_total || 1}
      ></progress>
    {/if}
    <span class={["badge", TONES[state]]}>{state}</span>
    {#if project.allows("admin")}
      <Prompt quiet danger button="Drop" title={warning.title} action={() => drop(id)}>
        <p>{warning.text}</p>
      </Prompt>
    {/if}
  {/snippet}
</Listing>
