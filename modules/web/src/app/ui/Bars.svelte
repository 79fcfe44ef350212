<!-- @component A ranked list, with a bar behind each name. -->
<script lang="ts" module>
  export interface Bar {
    label: string;
    size: number;
    /** One for each column after the name. A cell may have several lines. */
    cells: string[];
    href?: string;
  }
</script>

<script lang="ts">
  const { columns, bars }: { columns: string[]; bars: Bar[] } = $props();
  const largest = $derived(Math.max(1, ...bars.map((bar) => bar.size)));
</script>

<table class={{ crowded: columns.length > 3 }} style:--figures={columns.length - 1}>
  <thead>
    <tr>
      {#each columns as column, index (index)}
        <th class={index > 0 ? "number" : "name"}>{column}</th>
      {/each}
    </tr>
  </thead>
  <tbody>
    {#each bars as bar, index (index)}
      <tr>
        <td class="name">
          <svelte:element
            this={bar.href ? "a" : "span"}
            class="clipped bar"
            href={bar.href}
            title={bar.label}
            style:--share="{(100 * bar.size) / largest}%"
          >
            {bar.label}
          </svelte:element>
        </td>
        {#each bar.cells as cell, column (column)}
          <td class={["number", { muted: column > 0 }]}>{cell}</td>
        {/each}
      </tr>
    {/each}
  </tbody>
</table>

<style>
  table {
    margin-bottom: 0.6rem;
  }

  tbody tr {
    border: 0;
  }

  th,
  td {
    padding-block: 0.12rem;
  }

  td.number {
    white-space: pre;
  }

  /* Takes what the figures leave, however long a name is. */
  .name {
    width: 100%;
    max-width: 0;
  }

  .bar {
    padding: 0.22rem 0.5rem;
    border-radius: 4px;
    background: linear-gradient(var(--accent-wash), var(--accent-wash)) 0 / var(--share) no-repeat;
    color: inherit;
  }

  /* A phone has no room for many figures beside a name, so they go below it. */
  @media (max-width: 760px) {
    .crowded {
      display: grid;
      grid-template-columns: repeat(var(--figures), auto);
    }

    .crowded :is(thead, tbody, tr) {
      display: grid;
      grid-column: 1 / -1;
      grid-template-columns: subgrid;
    }

    .crowded .name {
      grid-column: 1 / -1;
      max-width: none;
      padding-right: 1rem;
      contain: inline-size;
    }
  }
</style>
