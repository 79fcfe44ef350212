<!-- @component Stacks to select and change, by mouse or keyboard. Rows may come and go under it. -->

<script lang="ts" generics="Row extends Listed">
  import { onMount, untrack, type Snippet } from "svelte";
  import type { SvelteSet } from "svelte/reactivity";
  import { refresh } from "../api/cache";
  import { address } from "../navigation/address.svelte";
  import { shortcuts } from "../navigation/shortcuts";
  import { openProject } from "../shell/project";
  import { RowCursor } from "./row-cursor.svelte";
  import type { Listed } from "./selection";
  import SortableHeader, { type Column } from "./SortableHeader.svelte";
  import StatusBadge from "./StatusBadge.svelte";

  import TriageActions from "./TriageActions.svelte";

  interface Props {
    rows: Row[];
    selected: SvelteSet<string>;
    columns: Column[];
    sort: string;
    /** The range of the list, which a stack's page takes over. */
    time: string;
    /** The line under a title. */
    about: (row: Row) => string;
    cell: Snippet<[Row, Column]>;
  }

  const { rows, selected, columns, sort, time, about, cell }: Props = $props();
  const project = openProject();
  const mayTriage = $derived(project.allows("member"));

  let body = $state<HTMLTableSectionElement>();
  const shown = $derived(rows.filter((row) => !row.departed || selected.has(row.id)));
  const chosen = $derived(shown.filter(({ id }) => selected.has(id)));
  const cursor = new RowCursor(
    () => shown.map(({ id }) => id),
    () => body,
  );
  const current = $derived(shown.filter(({ id }) => id === cursor.id));

  function toggle(ids: string[], on: boolean) {
    ids.forEach((id) => (on ? selected.add(id) : selected.delete(id)));
  }

  $effect(() => {
    void address.query;
    return () => selected.clear();
  });

  // The last departed row has been deselected, and only a fresh page says what to show instead.
  $effect(() => {
    if (shown.length === 0) void refresh("stacks");
  });

  $effect.pre(() => {
    void shown;
    untrack(() => void cursor.holdFocus());
  });

  onMount(() => {
    if (address.returned) cursor.resume();
  });
</script>

<svelte:window
  onkeydown={shortcuts({
    j: () => cursor.move(1),
    k: () => cursor.move(-1),
    x: () => mayTriage && current.forEach(({ id }) => toggle([id], !selected.has(id))),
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
      stacks={chosen}
      forKeys={chosen.length > 0 ? chosen : current}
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
        class={{ active: row.id === cursor.id, selected: selected.has(row.id) }}
        onfocusin={() => cursor.entered(row.id)}
        onfocusout={() => cursor.left()}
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
          <a
            class="title clipped"
            href={project.link(`stacks/${row.id}`, { time })}
            title={row.title}
          >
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
