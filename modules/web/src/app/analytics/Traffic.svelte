<!-- @component The headline figures, and the chart of the one that is chosen. -->
<script lang="ts">
  import type { Read } from "../api/reads";
  import type { Schema } from "../api/types";
  import Chart from "../charts/Chart.svelte";
  import AllTimeOffer from "../filters/AllTimeOffer.svelte";
  import { counted } from "../format/numbers";
  import { Buckets } from "../format/times";
  import { address, here } from "../navigation/address.svelte";
  import { openProject } from "../shell/project";
  import Empty from "../ui/Empty.svelte";
  import Figures, { type Figure } from "../ui/Figures.svelte";
  import Loaded from "../ui/Loaded.svelte";
  import { lineOf } from "./chart-line";
  import { comparedWith } from "./compared-range";
  import { comparison, ERROR_FREE, HEADLINES, type Headline } from "./metrics";
  import PlanWarnings from "./PlanWarnings.svelte";
  import { queryAnalytics } from "./queries";
  import { askedTraffic, askedTrafficBody } from "./traffic-address";

  const { series, compare }: { series: Read<Schema["Report"]>; compare: string | undefined } =
    $props();
  const project = openProject();
  const NAMES = Object.keys(HEADLINES) as Headline[];
  const charted = $derived(NAMES.find((name) => name === address.get("metric")) ?? "visitors");

  const settled = $derived(series.isPlaceholderData ? undefined : series.data);

  // The rate is read from raw events, so it comes by itself and holds up nothing else.
  const errors = queryAnalytics(
    "traffic",
    project,
    () =>
      settled && {
        ...askedTrafficBody(),
        omit_inapplicable_metrics: true,
        compare,
        metrics: ["sessions_with_errors", ERROR_FREE],
        interval: (charted === ERROR_FREE && settled.interval) || undefined,
      },
  );
  const resultOf = (name: Headline) => (name === ERROR_FREE ? errors.data : series.data);

  const figures = $derived(
    NAMES.map((name): Figure => {
      const metric = HEADLINES[name];
      const result = resultOf(name);
      const value = result?.totals[name] ?? null;
      return {
        label: metric.label,
        value: metric.format(value),
        // A blank note keeps the chart from jumping when the comparison arrives.
        note: compare && "\u00a0",
        ...comparison(metric, value, result?.previous?.totals?.[name] ?? null),
        href: here({ metric: name }),
        current: name === charted,
      };
    }),
  );

  const rows = $derived(
    resultOf(charted)?.rows.filter((row) => row.bucket ?? row.previous?.bucket) ?? [],
  );
  const hasVisits = (totals?: Schema["MetricValues"]) =>
    Boolean(totals?.pageviews || totals?.sessions);
  const troubled = $derived(errors.data?.totals.sessions_with_errors);
  const impactLink = $derived(
    project.link("impact", {
      ...askedTraffic(),
      filter: address.get("filter"),
      where: address.all("where"),
    }),
  );
</script>

<PlanWarnings plan={series.data?.plan} subject="The traffic" />
<section class="card" aria-label="Traffic">
  <Loaded read={series} lines={8} filtered>
    {#snippet children({ totals, interval, previous, time_zone })}
      <Figures {figures} />
      {#if !hasVisits(totals) && !hasVisits(previous?.totals)}
        <Empty title="No visits match">
          <AllTimeOffer time={askedTraffic().time} /> Widen the filter, or
          <a href={project.link("setup", { via: "tracker" })}> add the tracker </a> to your site.
        </Empty>
      {:else}
        <Chart
          style="area"
          buckets={Buckets.ofRows(rows, interval ?? "day", project.zone)}
          series={[{ label: HEADLINES[charted].label, ...lineOf(rows, charted) }]}
          format={HEADLINES[charted].format}
        />
      {/if}
      <div class="column foot small muted">
        <div class="row">
          <p class="grow">
            {#if totals.sessions === null}
              This filter picks single events and not whole visits. So visits have no figures, and a
              goal counts only where its own event matches.
            {:else if errors.error}
              The error-free rate is missing: {errors.error.message}
            {:else if troubled}
              {counted(troubled, "visit")} met an error.
              <a href={impactLink}>See the stacks behind them</a>
            {:else if troubled === 0}
              No visit met an error.
            {/if}
          </p>
          {#if previous}<p>{comparedWith({ previous, time_zone })}</p>{/if}
        </div>
        <PlanWarnings plan={errors.data?.plan} subject="The error-free rate" />
      </div>
    {/snippet}
  </Loaded>
</section>

<style>
  .foot {
    min-height: 2.4rem;
    padding: 0.6rem 1.1rem;
    border-top: 1px solid var(--line);
  }

  .grow {
    flex-basis: 18rem;
  }
</style>
