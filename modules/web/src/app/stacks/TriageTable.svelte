<!-- @component Stacks to select and change, by mouse or keyboard. Rows may come and go under it. -->
<script lang="ts" module>
  /** Outlives the table, so that coming back from a stack goes on from that stack. */
  let activeId = $state<string>();
</script>

<script lang="ts" generics="Row extends Listed">
  import { tick, untrack, type Snippet } from "svelte";
  import type { SvelteSet } from "svelte/reactivity";
  import { address } from "../navigation/address.svelte";
  import { shortcuts } from "../navigation/shortcuts";
  import { openProject } from "../shell/project";
  import type { Listed } from "./selection";
  import SortableHeader, { type Column } from "./SortableHeader.svelte";
  import StatusBadge from "./StatusBadge.svelte";
  import { statusOf } from "./statuses.svelte";
  import TriageActions from "./TriageActions.svelte";

  interface Props {
    rows: Row[];
    selected: SvelteSet<string>;
    columns: Column[];
    sort: string;
    /** The line under a title. */
    about: (row: Row) => string;
    cell: Snippet<[Row, Column]>;
  }

  const { rows, selected, columns, sort, about, cell }: Props = $props();
  const project = openProject();
  const mayTriage = $derived(project.allows("member"));

  let body = $state<HTMLTableSectionElement>();
  const shown = $derived(rows.filter((row) => !row.departed || selected.has(row.id)));
  const chosen = $derived(shown.map(({ id }) => id).filter((id) => selected.has(id)));
  const active = $derived(shown.findIndex(({ id }) => id === activeId));
  const activeIds = $derived(activeId && active >= 0 ? [activeId] : []);

  function focusRow(index: number, options?: FocusOptions) {
    const within = Math.max(0, Math.min(index, shown.length - 1));
    activeId = shown[within]?.id;
    body?.rows[within]?.querySelector("a")?.focus(options);
  }

  function toggle(ids: string[], on: boolean) {
    ids.forEach((id) => (on ? selected.add(id) : selected.delete(id)));
  }

  $effect(() => {
    void address.query;
    return () => selected.clear();
  });

  // A row that moves or leaves takes the focus with it, so it is put back: on it, or on its successor.
  $effect.pre(() => {
    void shown;
    const place = untrack(() => body) && document.activeElement?.closest("tbody tr");
    if (!(place instanceof HTMLTableRowElement)) return;
    const index = place.sectionRowIndex;
    void tick().then(() => {
      if (document.activeElement === document.body) {
        focusRow(active >= 0 ? active : index, { preventScroll: true });
      }
    });
  });
</script>

<svelte:window
  onkeydown={shortcuts({
    j: () => focusRow(active + 1),
    k: () => focusRow(active - 1),
    x: () => mayTriage && toggle(activeIds, !activeIds.some((id) => selected.has(id))),
    Escape: () => selected.clear(),
  })}
/>

{#if mayTriage}
  <div class="row actions" role="group" aria-label="Change the selected stacks">
    <span class="muted small grow" aria-live="polite">
      {#if chosen.length > 0}
        {chosen.length} selected
      {:else}
        Select stacks to change them<span class="not-on-phone">
          , or press <kbd>?</kbd> for the keys
        </span>
      {/if}
    </span>
    <TriageActions
      ids={chosen}
      reopens={shown.some((row) => selected.has(row.id) && statusOf(row) !== "open")}
      keyIds={chosen.length > 0 ? chosen : activeIds}
      onchanged={(ids) => toggle(ids, false)}
    />
  </div>
{/if}

<table class="fixed" aria-label="Stacks">
  <thead>
    <tr>
      {#if mayTriage}
        <td class="tick">
          <input
            type="checkbox"
            aria-label="Select all"
            checked={chosen.length === shown.length}
            indeterminate={chosen.length > 0 && chosen.length < shown.length}
            onchange={(event) =>
              toggle(
                shown.map(({ id }) => id),
                event.currentTarget.checked,
              )}
          />
        </td>
      {/if}
      <th>Stack</th>
      {#each columns as column (column.label)}<SortableHeader {column} {sort} />{/each}
    </tr>
  </thead>
  <tbody bind:this={body}>
    {#each shown as row (row.id)}
      <tr
        class={{ active: row.id === activeId, selected: selected.has(row.id) }}
        onfocusin={() => (activeId = row.id)}
      >
        {#if mayTriage}
          <td>
            <input
              type="checkbox"
              aria-label="Select {row.title}"
              checked={selected.has(row.id)}
              onchange={(event) => toggle([row.id], event.currentTarget.checked)}
            />
          </td>
        {/if}
        <td>
          <a class="title clipped" href={project.link(`stacks/${row.id}`)} title={row.title}>
            {row.title}
          </a>
          <span class="clipped muted small about">
            <StatusBadge stack={row} />
            {row.departed ? "Has left this page since you selected it" : about(row)}
          </span>
        </td>
        {#each columns as column (column.label)}
          <td class={column.class}>
            {#if !row.departed}{@render cell(row, column)}{/if}
          </td>
        {/each}
      </tr>
    {/each}
  </tbody>
</table>

<style>
  .actions {
    position: sticky;
    z-index: 2;
    top: 0;
    gap: 0.35rem;
    min-height: 3.1rem;
    padding: 0.4rem 1rem;
    border-bottom: 1px solid var(--line);
    border-radius: var(--radius) var(--radius) 0 0;
    background: var(--surface);
  }

  .actions .grow {
    min-width: max-content;
  }

  .tick {
    width: 2.4rem;
  }

  a {
    scroll-margin-block: 5rem;
  }

  .about {
    margin-top: 0.15rem;
  }

  .about :global(.badge) {
    margin-right: 0.25rem;
  }

  .selected {
    background: var(--accent-wash);
  }

  .active td:first-child {
    box-shadow: inset 3px 0 var(--accent);
  }
</style>
