<!-- @component A query's whole range: a chart for each metric, with a line for each group. -->
<script lang="ts">
  import { cached } from "../api/reads";
  import type { Schema } from "../api/types";
  import Chart from "../charts/Chart.svelte";
  import type { Series } from "../charts/plot";
  import { count } from "../format/numbers";
  import { Buckets } from "../format/times";
  import { openProject } from "../shell/project";
  import Loaded from "../ui/Loaded.svelte";
  import { lineOf } from "./chart-line";
  import { currenciesOf, withCurrency } from "./currencies";
  import { readTimelines } from "./explorer-chart";
  import { describe } from "./explorer-query";
  import { askAnalytics } from "./queries";

  /** Each metric and currency needs a scale of its own. The table below has them all. */
  const MAX_CHARTS = 8;

  const { query }: { query: Schema["AnalyticsQuery"] } = $props();
  const project = openProject();
  const timelines = cached(
    "studies",
    "timelines",
    () => query,
    (asked, signal) => readTimelines(asked, (body) => askAnalytics(project, body, signal)),
  );

  const hasFigure = ({ values, before = [] }: Series) =>
    [...values, ...before].some((value) => value !== null);
</script>

<section class="card" aria-label="Charts">
  <Loaded read={timelines} lines={6}>
    {#snippet children({ interval, result, groups, totalGroups })}
      {const buckets = $derived(Buckets.ofRows(groups[0]?.rows ?? [], interval, result.time_zone))}
      {const rows = $derived(groups.flatMap((group) => group.rows))}
      {const charts = $derived(
        Object.keys(result.totals).flatMap((metric) =>
          currenciesOf(metric, rows).map((currency) => ({ metric, currency })),
        ),
      )}
      {#each charts.slice(0, MAX_CHARTS) as { metric, currency } (`${metric} ${currency}`)}
        {const { label, format } = $derived(describe(metric))}
        {const title = $derived(withCurrency(label, currency))}
        {const series = $derived(
          groups.map((group) => ({
            label: group.label || title,
            ...lineOf(group.rows, metric, currency),
          })),
        )}
        <h2 class="padded breaks">{title}</h2>
        {#if series.some(hasFigure)}
          {const legend = $derived(!!groups[0]?.label || !!result.previous)}
          <Chart style="area" {title} {buckets} {format} {series} {legend} />
        {:else}
          <p class="padded muted">It has no value in this time range.</p>
        {/if}
      {/each}
      {#if totalGroups > groups.length}
        <p class="padded muted small">
          The first {groups.length} of {count(totalGroups)} groups are drawn. They are the largest, unless
          you sort by something else.
        </p>
      {/if}
      {#if charts.length > MAX_CHARTS}
        <p class="padded muted small">
          The first {MAX_CHARTS} of {count(charts.length)} figures are drawn. The table has them all.
        </p>
      {/if}
    {/snippet}
  </Loaded>
</section>
