<!-- @component Things that can be added and removed, one to a line. -->
<script lang="ts" generics="Item">
  import type { Snippet } from "svelte";
  import Empty from "../ui/Empty.svelte";

  interface Props {
    items: Item[];
    describe: (item: Item) => { key: string; name: string; about: string; href?: string };
    /** Further lines under an item's description. */
    remarks?: Snippet<[Item]>;
    empty: string;
    controls: Snippet<[Item]>;
  }

  const { items, describe, remarks, empty, controls }: Props = $props();
</script>

<ul>
  {#each items as item (describe(item).key)}
    {const { name, about, href } = $derived(describe(item))}
    <li class="row">
      <div class="grow breaks">
        {#if href}<a class="title" {href}>{name}</a>{:else}<p class="title">{name}</p>{/if}
        <p class="muted small">{about}</p>
        {@render remarks?.(item)}
      </div>
      <div class="row">{@render controls(item)}</div>
    </li>
  {:else}
    <li><Empty title={empty} /></li>
  {/each}
</ul>

<style>
  li {
    padding: 0.6rem 1rem;
    border-top: 1px solid var(--line);
  }

  .grow {
    flex-basis: 10rem;
  }
</style>
