<script lang="ts">
  import type { Schema } from "../api/types";
  import AllTimeOffer from "../filters/AllTimeOffer.svelte";
  import { signedPercent } from "../format/numbers";
  import { inZone } from "../format/times";
  import Empty from "../ui/Empty.svelte";
  import Wide from "../ui/Wide.svelte";
  import { changeOf, currenciesOf, figureOf, withCurrency } from "./currencies";
  import { labelOf } from "./dimensions";
  import { describe } from "./explorer-query";
  import { askedTraffic } from "./traffic-address";

  type Row = Pick<Schema["AnalyticsRow"], "values" | "by_currency" | "previous">;

  const { result }: { result: Schema["AnalyticsResult"] } = $props();
  const { rows, totals, by_currency, previous, time_zone: zone } = $derived(result);
  const metrics = $derived(Object.keys(totals));
  const dimensions = $derived(Object.keys(rows[0]?.dimensions ?? {}));
  const starts = $derived(
    rows.flatMap((row) => [row.bucket ?? [], row.previous?.bucket ?? []].flat()),
  );
  const overTime = $derived(starts.length > 0);
  const wholeDays = $derived(starts.every((start) => start.includes("T00:00")));
  const keyColumns = $derived(dimensions.length + (overTime ? 1 : 0));

  const startOf = (bucket: string) =>
    inZone(bucket, zone).toFormat(wholeDays ? "yyyy-LL-dd" : "yyyy-LL-dd HH:mm");

  function comparison({ previous }: Row, metric: string, currency: string | undefined): string {
    const before = figureOf(previous, metric, currency);
    if (!previous || before === null) return "";
    const change = changeOf(previous, metric, currency);
    return `${change === null ? "was" : `${signedPercent(change)} from`} ${describe(metric).format(before)}`;
  }
</script>

{#snippet figures(row: Row)}
  {#each metrics as metric (metric)}
    <td class="number">
      {#each currenciesOf(metric, [row]) as currency (currency)}
        <div>
          {withCurrency(describe(metric).format(figureOf(row, metric, currency)), currency)}
          <span class="muted small">{comparison(row, metric, currency)}</span>
        </div>
      {/each}
    </td>
  {/each}
{/snippet}

<div class="card">
  {#if rows.length === 0}
    <Empty title="No rows">
      Nothing in this time range matches the query. <AllTimeOffer time={askedTraffic().time} />
    </Empty>
  {:else}
    <Wide label="Rows">
      <table>
        <thead>
          <tr>
            {#if overTime}<th>From</th>{/if}
            {#each dimensions as name (name)}<th>{name}</th>{/each}
            {#each metrics as name (name)}<th class="number">{describe(name).label}</th>{/each}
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
              {#if overTime}
                <td class="time">
                  {row.bucket ? startOf(row.bucket) : ""}
                  {#if row.previous?.bucket}
                    <div class="muted small">vs. {startOf(row.previous.bucket)}</div>
                  {/if}
                </td>
              {/if}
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
