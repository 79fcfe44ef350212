<script lang="ts">
  import { SvelteSet } from "svelte/reactivity";
  import { csvUrl } from "../api/client";
  import { read, readLinked } from "../api/reads";
  import type { paths } from "../api/types";
  import Sparkline from "../charts/Sparkline.svelte";
  import TimePicker from "../filters/TimePicker.svelte";
  import { count, percent } from "../format/numbers";
  import { openProject } from "../shell/project";
  import Ago from "../ui/Ago.svelte";
  import CursorPager from "../ui/CursorPager.svelte";
  import Figures from "../ui/Figures.svelte";
  import Heading from "../ui/Heading.svelte";
  import Loaded from "../ui/Loaded.svelte";
  import SavedViews from "../views/SavedViews.svelte";
  import EventChart from "./EventChart.svelte";
  import { askedList } from "./list-address";
  import NothingMatches from "./NothingMatches.svelte";
  import { keepSelected } from "./selection";
  import type { Column } from "./SortableHeader.svelte";
  import StackFilter from "./StackFilter.svelte";
  import { UNRESOLVED } from "./status-filter";
  import { originOf } from "./summaries";
  import TriageTable from "./TriageTable.svelte";

  type Query = paths["/api/v2/stack-rollups"]["get"]["parameters"]["query"];

  const DEFAULTS = { filter: UNRESOLVED, time: "14d", sort: "-total" };
  const COLUMNS: Column[] = [
    { label: "Trend", width: "9rem", class: "wide-only" },
    { label: "Events", width: "5.5rem", sort: "total", class: "number" },
    { label: "Users", width: "5rem", sort: "users", class: "number not-on-phone" },
    {
      label: "First",
      width: "6.8rem",
      sort: "first_occurrence",
      class: "number muted not-on-phone",
    },
    { label: "Last", width: "7.2rem", sort: "last_occurrence", class: "number muted not-on-phone" },
  ];

  const project = openProject();
  const selected = new SvelteSet<string>();
  const asked = $derived(askedList(DEFAULTS));

  const ranked = readLinked(
    "stacks",
    "/api/v2/projects/{project}/stack-rollups",
    // An unknown sort in the address is the server's to refuse.
    () => ({ path: project.path, query: asked.page as Query }),
    { merge: (earlier, fresh) => keepSelected(earlier, fresh, selected) },
  );
  const stats = read("stacks", "/api/v2/projects/{project}/stack-rollups/stats", () => ({
    path: project.path,
    query: asked.selection,
  }));
  const trends = read("stacks", "/api/v2/projects/{project}/stack-rollups/sparklines", () => {
    const ids = ranked.data?.body
      .map(({ id }) => id)
      .sort()
      .join();
    if (!ids || ranked.isPlaceholderData) return undefined;
    return { path: project.path, query: { ...asked.selection, ids } };
  });
</script>

<Heading title="Stacks">
  <TimePicker value={asked.time} allTime />
  <a
    class="button"
    download
    href={csvUrl(`projects/${project.id}/stack-rollups`, { ...asked.selection, sort: asked.sort })}
  >
    CSV
  </a>
</Heading>
<SavedViews page="stacks" defaults={DEFAULTS}>
  <StackFilter
    value={asked.filter}
    fields="events"
    example="environment:production release:2.4"
    error={ranked.error}
    warning={ranked.data?.warning}
  />
</SavedViews>

{#if !(stats.error && ranked.error)}
  <section class="card" aria-label="Totals">
    <Loaded read={stats} lines={7} filtered>
      {#snippet children(totals)}
        <Figures
          figures={[
            { label: "Events", value: count(totals.total_events) },
            { label: "Stacks", value: count(totals.total_stacks) },
            { label: "New stacks", value: count(totals.new_stacks) },
          ]}
        />
        <EventChart stats={totals} />
      {/snippet}
    </Loaded>
  </section>
{/if}

<div class="card">
  <Loaded read={ranked} lines={10} filtered>
    {#snippet children({ body: rows })}
      {#if rows.length === 0}
        <NothingMatches noun="stack" list={ranked} {...asked.selection} />
      {:else}
        <TriageTable
          {rows}
          {selected}
          columns={COLUMNS}
          sort={asked.sort}
          time={asked.time}
          about={(row) => originOf(row.data, [row.title], row.template_key)}
        >
          {#snippet cell(row, { sort })}
            {#if sort === "total"}
              {count(row.total)}
            {:else if sort === "users"}
              <!-- The project's count may be the older, or the lower estimate. -->
              {const all = $derived(Math.max(row.total_users, row.users))}
              <span title="{percent(row.users / (all || 1))} of {count(all)} users">
                {count(row.users)}
              </span>
            {:else if sort === "first_occurrence" || sort === "last_occurrence"}
              <Ago time={row[sort]} />
            {:else}
              <Sparkline values={trends.data?.stacks[row.id]} />
            {/if}
          {/snippet}
        </TriageTable>
      {/if}
    {/snippet}
  </Loaded>
</div>
<CursorPager list={ranked} note="Each figure is of the matching events in the time range." />
