<script lang="ts">
  import type { Schema } from "../api/types";
  import Chart from "../charts/Chart.svelte";
  import { precise, signedPercent } from "../format/numbers";
  import { Buckets, inZone } from "../format/times";
  import Empty from "../ui/Empty.svelte";
  import Wide from "../ui/Wide.svelte";
  import { labelOf } from "./dimensions";

  type Values = Schema["MetricValues"];

  const { result, interval }: { result: Schema["AnalyticsResult"]; interval: string | undefined } =
    $props();
  const { rows, totals, previous, time_zone: zone } = $derived(result);
  const metrics = $derived(Object.keys(totals));
  const dimensions = $derived(Object.keys(rows[0]?.dimensions ?? {}));
  const starts = $derived(rows.flatMap(({ bucket }) => bucket ?? []));

  // Grouped rows, or those in another order, are not one line through time.
  const isSeries = $derived(
    dimensions.length === 0 &&
      starts.length > 1 &&
      starts
        .slice(1)
        .every((start, before) => Date.parse(start) > Date.parse(starts[before] ?? "")),
  );
  const keyColumns = $derived(dimensions.length + (starts.length > 0 ? 1 : 0));
</script>

{#snippet figures(values: Values, change: Values | undefined)}
  {#each metrics as metric (metric)}
    <td class="number">
      {precise(values[metric])}
      {#if change}<span class="muted small">{signedPercent(change[metric])}</span>{/if}
    </td>
  {/each}
{/snippet}

<div class="card">
  {#if isSeries && interval && metrics[0]}
    {const label = $derived(metrics[0])}
    <h2 class="padded">{label}</h2>
    <Chart
      style="area"
      buckets={new Buckets(starts, interval, zone)}
      series={[{ label, values: rows.map(({ values }) => values[label] ?? null) }]}
      format={precise}
    />
  {/if}
  {#if rows.length === 0}
    <Empty title="No rows">Nothing in this time range matches the query.</Empty>
  {:else}
    <Wide label="Rows">
      <table>
        <thead>
          <tr>
            {#if starts.length > 0}<th>From</th>{/if}
            {#each dimensions as name (name)}<th>{name}</th>{/each}
            {#each metrics as name (name)}<th class="number">{name}</th>{/each}
          </tr>
        </thead>
        <tbody>
          {#if keyColumns > 0}
            <tr class="title">
              <td colspan={keyColumns}>Total</td>
              {@render figures(totals, previous?.change)}
            </tr>
          {/if}
          {#each rows as row, index (index)}
            <tr>
              {#if row.bucket}<td class="time">
                  {inZone(row.bucket, zone).toFormat("yyyy-LL-dd HH:mm")}
                </td>{/if}
              {#each dimensions as name (name)}<td>{labelOf(name, row.dimensions[name])}</td>{/each}
              {@render figures(row.values, row.previous?.change)}
            </tr>
          {/each}
        </tbody>
      </table>
    </Wide>
  {/if}
</div>

<style>
  .time {
    white-space: nowrap;
  }
</style>
