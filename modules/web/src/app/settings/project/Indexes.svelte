<script lang="ts">
  import { readSuggestions } from "../../analytics/suggestions";
  import { api } from "../../api/client";
  import { read } from "../../api/reads";
  import type { Schema } from "../../api/types";
  import { count } from "../../format/numbers";
  import { openProject } from "../../shell/project";
  import Field from "../../ui/Field.svelte";
  import type { Entered } from "../../ui/Form.svelte";
  import Loaded from "../../ui/Loaded.svelte";
  import Panel from "../../ui/Panel.svelte";
  import Prompt from "../../ui/Prompt.svelte";
  import { saved } from "../changes";
  import Listing from "../Listing.svelte";

  const INDEXES = "/api/v2/projects/{project}/analytics/indexes";
  const TONES = { ready: "good", building: "warn", failed: "bad" };
  const EVENTS = new Map([
    ["pageview", "Page views"],
    ["$bot", "Bots' requests"],
    ["$stack.error", "Errors"],
    ["$stack.log", "Logs"],
    ["$stack.*", "Errors and logs"],
  ]);

  const project = openProject();
  const suggestions = readSuggestions(project);
  const indexes = read("settings", INDEXES, () => ({ path: project.path }), {
    again: (all) => (all?.some(({ state }) => state !== "ready") ? 1_000 : false),
  });

  function add(entered: Entered) {
    const body = {
      dimension: entered.text("dimension"),
      group_by: entered.list("group_by"),
      events: entered.list("events"),
    };
    return saved(
      api.POST(INDEXES, { params: { path: project.path }, body }),
      "The index is added.",
    );
  }

  function drop(id: string) {
    return saved(
      api.DELETE(`${INDEXES}/{id}`, { params: { path: { ...project.path, id } } }),
      "The index is dropped.",
    );
  }

  function dimensionInWords(name: string): string {
    const custom = /^dimensions\.(.+)/.exec(name)?.[1];
    if (custom) return `“${custom}”`;
    return name.replaceAll("_", " ").replace(/^(utm|os)\b/, (initials) => initials.toUpperCase());
  }

  function describe({ id, dimension = "", group_by, events, backfill }: Schema["RollupIndex"]) {
    const progress =
      backfill &&
      `${count(backfill.events_done)} of ${count(backfill.events_total)} events rebuilt`;
    return {
      key: id,
      name: `${group_by?.map(dimensionInWords).join(", ")} for one ${dimensionInWords(dimension)}`,
      about: [
        events.map((event) => EVENTS.get(event) ?? event).join(", ") || "All events",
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
    {#if project.allows("admin")}
      <Prompt button="Add an index" title="Add a rollup index" confirm="Add" action={add}>
        <Field
          label="Filtered by"
          name="dimension"
          suggestions={suggestions.dimensions}
          required
          hint="Such as source."
        />
        <Field
          label="Grouped by"
          name="group_by"
          suggestions={suggestions.dimensions}
          required
          hint="Up to three, with commas between them."
        />
        <Field
          label="Events"
          name="events"
          suggestions={suggestions.events}
          hint="None means all."
        />
      </Prompt>
    {/if}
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
