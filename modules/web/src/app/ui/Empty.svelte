<script lang="ts">
  import type { Snippet } from "svelte";

  const { title, children }: { title: string; children?: Snippet } = $props();
</script>

<div>
  <p class="title">{title}</p>
  {#if children}<p class="muted">{@render children()}</p>{/if}
</div>

<style>
  div {
    padding: 2.5rem 1rem;
    text-align: center;
  }
</style>
