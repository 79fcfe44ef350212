<script lang="ts">
  import { api } from "../../api/client";
  import { read } from "../../api/reads";
  import type { Schema } from "../../api/types";
  import { openProject } from "../../shell/project";
  import Loaded from "../../ui/Loaded.svelte";
  import Panel from "../../ui/Panel.svelte";
  import { saved } from "../changes";
  import NewIndex from "./NewIndex.svelte";
  import { dimensionInWords } from "./rollup-words";
  import RollupListing from "./RollupListing.svelte";

  const INDEXES = "/api/v2/projects/{project}/analytics/indexes";
  const DEFINITIONS = "/api/v2/projects/{project}/analytics/definitions";

  const project = openProject();
  const whileBuilding = {
    again: (all?: Schema["RollupState"][]) =>
      all?.some(({ state }) => state !== "ready") ? 1_000 : false,
  };
  const indexes = read("settings", INDEXES, () => ({ path: project.path }), whileBuilding);
  const definitions = read("settings", DEFINITIONS, () => ({ path: project.path }), whileBuilding);

  function drop(route: typeof INDEXES | typeof DEFINITIONS, id: string, message: string) {
    return saved(
      api.DELETE(`${route}/{id}`, { params: { path: { ...project.path, id } } }),
      message,
    );
  }

  const inWords = (dimensions: string[] = []) => dimensions.map(dimensionInWords).join(", ");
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
      <RollupListing
        {items}
        nameOf={({ group_by, dimension = "" }) =>
          `${inWords(group_by)} for one ${dimensionInWords(dimension)}`}
        empty="No indexes yet"
        warning={{
          title: "Drop this index?",
          text: "Its reports are then read from raw events, as far back as those are kept.",
        }}
        drop={(id) => drop(INDEXES, id, "The index is dropped.")}
      />
    {/snippet}
  </Loaded>
</Panel>

<Panel
  title="Automatic rollups"
  about="Stackroll builds these for the filtered reports that a large project often asks for, and drops those that are no longer used."
  flush
>
  <Loaded read={definitions}>
    {#snippet children(all)}
      <RollupListing
        items={all.filter(({ automatic }) => automatic)}
        nameOf={({ dimensions }) => inWords(dimensions) || "totals"}
        empty="None so far"
        warning={{
          title: "Drop this rollup?",
          text: "Its reports keep their figures, but get slower. It is not built again for 90 days.",
        }}
        drop={(id) => drop(DEFINITIONS, id, "The rollup is dropped.")}
      />
    {/snippet}
  </Loaded>
</Panel>
