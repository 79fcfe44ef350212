<!-- @component Names a chart's lines. -->
<script lang="ts">
  import { colourOf, type Series } from "./plot";

  const { series }: { series: Series[] } = $props();
</script>

<ul class="row small" aria-label="Legend">
  {#each series as { label }, index (index)}
    <li class="clipped" title={label}>
      <span class="stroke" style:color="var(--{colourOf(index)})"></span>
      {label}
    </li>
  {/each}
  {#if series.some(({ before }) => before)}
    <li class="muted"><span class="stroke dashed"></span> Before</li>
  {/if}
</ul>

<style>
  ul {
    gap: 0.2rem 1rem;
    padding: 0.2rem 1rem 0.4rem;
  }

  li {
    max-width: min(100%, 20rem);
  }

  .stroke {
    display: inline-block;
    width: 1rem;
    border-top: 3px solid;
    vertical-align: middle;
  }

  .dashed {
    border-top: 2px dashed;
  }
</style>
