<script lang="ts">
  import type { Schema } from "../api/types";
  import Chart from "../charts/Chart.svelte";
  import AllTimeOffer from "../filters/AllTimeOffer.svelte";
  import { precise, signedPercent } from "../format/numbers";
  import { Buckets, inZone } from "../format/times";
  import Empty from "../ui/Empty.svelte";
  import Wide from "../ui/Wide.svelte";
  import { figureIn, figuresOf, withCurrency } from "./currencies";
  import { labelOf } from "./dimensions";
  import { askedTraffic } from "./traffic-address";

  type Row = Pick<Schema["AnalyticsRow"], "values" | "by_currency" | "previous">;

  /** Each currency needs a scale of its own. The table below has them all. */
  const MAX_CHARTS = 4;

  const { result, interval }: { result: Schema["AnalyticsResult"]; interval: string | undefined } =
    $props();
  const { rows, totals, by_currency, previous, time_zone: zone } = $derived(result);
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

{#snippet figures(row: Row)}
  {#each metrics as metric (metric)}
    {const changes = $derived(
      figuresOf(metric, row.previous?.change, row.previous?.change_by_currency),
    )}
    <td class="number">
      {#each figuresOf(metric, row.values, row.by_currency) as { currency, value } (currency)}
        <div>
          {withCurrency(precise(value), currency)}
          {#if row.previous}<span class="muted small">
              {signedPercent(figureIn(changes, currency))}
            </span>{/if}
        </div>
      {/each}
    </td>
  {/each}
{/snippet}

<div class="card">
  {#if isSeries && interval && metrics[0]}
    {const metric = $derived(metrics[0])}
    {const byRow = $derived(rows.map((row) => figuresOf(metric, row.values, row.by_currency)))}
    {#each (byRow[0] ?? []).slice(0, MAX_CHARTS) as { currency } (currency)}
      {const label = $derived(withCurrency(metric, currency))}
      <h2 class="padded">{label}</h2>
      <Chart
        style="area"
        buckets={new Buckets(starts, interval, zone)}
        series={[{ label, values: byRow.map((each) => figureIn(each, currency)) }]}
        format={precise}
      />
    {/each}
  {/if}
  {#if rows.length === 0}
    <Empty title="No rows">
      Nothing in this time range matches the query. <AllTimeOffer time={askedTraffic().time} />
    </Empty>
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
              {@render figures({ values: totals, by_currency, previous })}
            </tr>
          {/if}
          {#each rows as row, index (index)}
            <tr>
              {#if row.bucket}<td class="time">
                  {inZone(row.bucket, zone).toFormat("yyyy-LL-dd HH:mm")}
                </td>{/if}
              {#each dimensions as name (name)}<td>{labelOf(name, row.dimensions[name])}</td>{/each}
              {@render figures(row)}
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
