<!-- @component A page's name, also in the browser's tab, and the controls beside it. -->
<script lang="ts">
  import type { Snippet } from "svelte";

  const { title, children }: { title: string; children?: Snippet } = $props();
</script>

<svelte:head><title>{title} · Stackroll</title></svelte:head>

<div class="row">
  <h1 {title}>{title}</h1>
  {@render children?.()}
</div>

<style>
  h1 {
    flex: 1 1 auto;
    display: -webkit-box;
    overflow: hidden;
    -webkit-box-orient: vertical;
    -webkit-line-clamp: 4;
    line-clamp: 4;
  }
</style>
