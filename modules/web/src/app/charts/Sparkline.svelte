<script lang="ts">
  const { values = [] }: { values?: number[] } = $props();
  const HEIGHT = 24;

  // The least height keeps a single event visible beside a spike.
  const bars = $derived.by(() => {
    const peak = Math.max(...values);
    return values
      .map((value, x) =>
        value ? `M${x + 0.5} ${HEIGHT}v-${Math.max(2, (HEIGHT * value) / peak)}` : "",
      )
      .join("");
  });
</script>

<svg viewBox="0 0 {values.length || 1} {HEIGHT}" preserveAspectRatio="none" aria-hidden="true">
  <path d={bars} />
</svg>

<style>
  svg {
    display: block;
    width: 100%;
    height: 1.6rem;
    border-bottom: 1px solid var(--line);
    stroke: var(--chart);
    stroke-width: 0.7;
  }
</style>
