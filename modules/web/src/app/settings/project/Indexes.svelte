<script lang="ts">
  import { api } from "../../api/client";
  import { read } from "../../api/reads";
  import type { Schema } from "../../api/types";
  import { count } from "../../format/numbers";
  import { openProject } from "../../shell/project";
  import Loaded from "../../ui/Loaded.svelte";
  import Panel from "../../ui/Panel.svelte";
  import Prompt from "../../ui/Prompt.svelte";
  import { saved } from "../changes";
  import Listing from "../Listing.svelte";
  import NewIndex from "./NewIndex.svelte";
  import { dimensionInWords, EVENT_KINDS } from "./rollup-words";

  const INDEXES = "/api/v2/projects/{project}/analytics/indexes";
  const TONES = { ready: "good", building: "warn", failed: "bad" };

  const project = openProject();
  const indexes = read("settings", INDEXES, () => ({ path: project.path }), {
    again: (all) => (all?.some(({ state }) => state !== "ready") ? 1_000 : false),
  });

  function drop(id: string) {
    return saved(
      api.DELETE(`${INDEXES}/{id}`, { params: { path: { ...project.path, id } } }),
      "The index is dropped.",
    );
  }

  function describe({ id, dimension = "", group_by, events, backfill }: Schema["RollupIndex"]) {
    const progress =
      backfill &&
      `${count(backfill.events_done)} of ${count(backfill.events_total)} events rebuilt`;
    return {
      key: id,
      name: `${group_by?.map(dimensionInWords).join(", ")} for one ${dimensionInWords(dimension)}`,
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

<Panel
  title="Rollup indexes"
  about="An index makes a filtered report fast, such as countries for one source. Its history is rebuilt in the background."
  flush
>
  {#snippet controls()}
    {#if project.allows("admin")}<NewIndex />{/if}
  {/snippet}
  <Loaded read={indexes}>
    {#snippet children(items)}
      <Listing {items} {describe} empty="No indexes yet">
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
            <Prompt quiet danger button="Drop" title="Drop this index?" action={() => drop(id)}>
              <p>Its reports are then read from raw events, as far back as those are kept.</p>
            </Prompt>
          {/if}
        {/snippet}
      </Listing>
    {/snippet}
  </Loaded>
</Panel>
