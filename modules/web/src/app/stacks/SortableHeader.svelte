<script lang="ts" module>
  export interface Column {
    label: string;
    width: string;
    sort?: string;
    class?: string;
  }
</script>

<script lang="ts">
  import { here } from "../navigation/address.svelte";

  const { column, sort }: { column: Column; sort: string } = $props();
  const falling = $derived(`-${column.sort}`);
  const order = $derived(
    sort === falling ? "descending" : sort === column.sort ? "ascending" : undefined,
  );
</script>

<th class={column.class} style:width={column.width} aria-sort={order}>
  {#if column.sort}
    <a href={here({ sort: sort === falling ? column.sort : falling })}>{column.label}</a>
  {:else}
    {column.label}
  {/if}
</th>

<style>
  a {
    color: inherit;
  }

  [aria-sort] {
    color: var(--text);
    font-weight: 600;
  }

  [aria-sort="descending"] a::before {
    content: "↓ " / "";
  }

  [aria-sort="ascending"] a::before {
    content: "↑ " / "";
  }
</style>
