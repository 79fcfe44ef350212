<!-- @component The stored stacks by their own fields, also those whose events have expired. -->
<script lang="ts">
  import { SvelteSet } from "svelte/reactivity";
  import { readLinked } from "../api/reads";
  import type { Schema } from "../api/types";
  import TimePicker from "../filters/TimePicker.svelte";
  import { count, counted } from "../format/numbers";
  import { openProject } from "../shell/project";
  import Ago from "../ui/Ago.svelte";
  import CursorPager from "../ui/CursorPager.svelte";
  import Heading from "../ui/Heading.svelte";
  import Loaded from "../ui/Loaded.svelte";
  import SavedViews from "../views/SavedViews.svelte";
  import { askedList } from "./list-address";
  import NothingMatches from "./NothingMatches.svelte";
  import { keepSelected } from "./selection";
  import type { Column } from "./SortableHeader.svelte";
  import StackFilter from "./StackFilter.svelte";
  import { signatureOf } from "./summaries";
  import TriageTable from "./TriageTable.svelte";

  const DEFAULTS = { filter: "", time: "*", sort: "-last_occurrence" };
  const COLUMNS: Column[] = [
    { label: "Events", width: "5.5rem", sort: "total_occurrences", class: "number" },
    {
      label: "First",
      width: "6.8rem",
      sort: "first_occurrence",
      class: "number muted not-on-phone",
    },
    { label: "Last", width: "6.8rem", sort: "last_occurrence", class: "number muted not-on-phone" },
    { label: "Changed", width: "7rem", sort: "updated_utc", class: "number muted wide-only" },
  ];

  const project = openProject();
  const selected = new SvelteSet<string>();
  const asked = $derived(askedList(DEFAULTS));

  const stored = readLinked(
    "stacks",
    "/api/v2/projects/{project}/stacks",
    () => ({ path: project.path, query: { ...asked.page, include: "total" as const } }),
    { merge: (earlier, fresh) => keepSelected(earlier, fresh, selected) },
  );
  const total = $derived(stored.data?.total);
</script>

<Heading title="Manage stacks"><TimePicker value={asked.time} allTime /></Heading>
<SavedViews page="manage" defaults={DEFAULTS}>
  <StackFilter
    value={asked.filter}
    fields="stacks"
    example="type:error occurrences:>100"
    error={stored.error}
  />
</SavedViews>

<div class="card">
  <Loaded read={stored} lines={10} filtered>
    {#snippet children({ body })}
      {#if body.length === 0}
        <NothingMatches noun="stack" list={stored} {...asked.selection} />
      {:else}
        <TriageTable
          rows={body as Schema["Stack"][]}
          {selected}
          columns={COLUMNS}
          sort={asked.sort}
          time={asked.time}
          about={(row) => signatureOf(row)}
        >
          {#snippet cell(row, { sort })}
            {#if sort === "first_occurrence" || sort === "last_occurrence" || sort === "updated_utc"}
              <Ago time={row[sort]} />
            {:else}
              {count(row.total_occurrences)}
            {/if}
          {/snippet}
        </TriageTable>
      {/if}
    {/snippet}
  </Loaded>
</div>
<CursorPager
  list={stored}
  note={total === undefined
    ? ""
    : `${counted(total, "stack")} last seen in the range, with their figures of all time.`}
/>
