<script lang="ts">
  import type { Schema } from "../api/types";
  import Chart from "../charts/Chart.svelte";
  import { Buckets } from "../format/times";
  import { openProject } from "../shell/project";

  const { stats }: { stats: Schema["StackStats"] } = $props();
  const project = openProject();
</script>

{#if stats.total_events > 0}
  <Chart
    style="bars"
    buckets={new Buckets(
      stats.buckets.map(({ date }) => date),
      stats.interval,
      project.zone,
    )}
    series={[{ label: "Events", values: stats.buckets.map(({ events }) => events) }]}
  />
{/if}
