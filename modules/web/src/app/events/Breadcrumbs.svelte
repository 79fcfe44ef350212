<script lang="ts">
  import type { breadcrumbsOf } from "./breadcrumbs";

  const { breadcrumbs }: { breadcrumbs: ReturnType<typeof breadcrumbsOf> } = $props();
  const TONES = new Map([
    ["fatal", "bad"],
    ["critical", "bad"],
    ["error", "bad"],
    ["warning", "warn"],
    ["warn", "warn"],
  ]);
</script>

<ol class="small" aria-label="Breadcrumbs">
  {#each breadcrumbs as { clock, kind, level, message, details }, index (index)}
    <li>
      <span class="muted">{clock}</span>
      <span><span class={["badge breaks", TONES.get(level)]}>{kind}</span></span>
      <span class="breaks">{message} <span class="muted">{details}</span></span>
    </li>
  {/each}
</ol>

<style>
  ol {
    display: grid;
    grid-template-columns: auto fit-content(30%) minmax(0, 1fr);
    gap: 0.35rem 0.7rem;
    font-variant-numeric: tabular-nums;
  }

  li {
    display: grid;
    grid-column: 1 / -1;
    grid-template-columns: subgrid;
  }
</style>
