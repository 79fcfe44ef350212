<!-- @component The headline figures, and the chart of the one that is chosen. -->
<script lang="ts">
  import type { Read } from "../api/reads";
  import type { Schema } from "../api/types";
  import Chart from "../charts/Chart.svelte";
  import { counted } from "../format/numbers";
  import { Buckets } from "../format/times";
  import { address, here } from "../navigation/address.svelte";
  import { openProject } from "../shell/project";
  import Empty from "../ui/Empty.svelte";
  import Figures, { type Figure } from "../ui/Figures.svelte";
  import Loaded from "../ui/Loaded.svelte";
  import { comparison, ERROR_FREE, HEADLINES, valueOf, type Headline } from "./metrics";
  import PlanWarnings from "./PlanWarnings.svelte";
  import { queryAnalytics } from "./queries";
  import { askedTraffic, askedTrafficBody } from "./traffic-address";

  const { series, compare }: { series: Read<Schema["Report"]>; compare: string | undefined } =
    $props();
  const project = openProject();
  const NAMES = Object.keys(HEADLINES) as Headline[];
  const charted = $derived(NAMES.find((name) => name === address.get("metric")) ?? "visitors");

  // The rate is read from raw events, so it comes by itself and holds up nothing else.
  const errors = queryAnalytics("traffic", project, () => ({
    ...askedTrafficBody(),
    compare,
    metrics: ["pageviews", "sessions", "sessions_with_errors", ERROR_FREE],
    interval: (charted === ERROR_FREE && series.data?.interval) || undefined,
    omit_inapplicable_metrics: true,
  }));
  const resultOf = (name: Headline) => (name === ERROR_FREE ? errors.data : series.data);

  const figures = $derived(
    NAMES.map((name): Figure => {
      const metric = HEADLINES[name];
      const value = valueOf(name, resultOf(name)?.totals);
      return {
        label: metric.label,
        value: metric.format(value),
        ...comparison(metric, value, valueOf(name, resultOf(name)?.previous?.totals)),
        href: here({ metric: name }),
        current: name === charted,
      };
    }),
  );

  const rows = $derived(resultOf(charted)?.rows.filter((row) => row.bucket) ?? []);
  const lines = $derived([
    {
      label: HEADLINES[charted].label,
      // What has not happened yet is not zero.
      values: rows.map(({ bucket, values }) =>
        Date.parse(bucket ?? "") > Date.now() ? null : valueOf(charted, values),
      ),
    },
    ...(compare
      ? [
          {
            label: "Before",

            values: rows.map((row) => valueOf(charted, row.previous?.values)),
          },
        ]
      : []),
  ]);
  const troubled = $derived(errors.data?.totals.sessions_with_errors);
</script>

<PlanWarnings
  plan={{ warnings: [series, errors].flatMap((each) => each.data?.plan.warnings ?? []) }}
/>
<section class="card" aria-label="Traffic">
  <Loaded read={series} lines={8} filtered>
    {#snippet children({ totals, interval })}
      <Figures {figures} />
      {#if totals.pageviews === 0 && totals.sessions === 0}
        <Empty title="No visits match">
          Widen the time range or the filter, or <a
            href={project.link("setup", { via: "tracker" })}
          >
            add the tracker
          </a> to your site.
        </Empty>
      {:else}
        <Chart
          style="area"
          buckets={new Buckets(
            rows.map(({ bucket }) => bucket ?? ""),
            interval ?? "day",
            project.zone,
          )}
          series={lines}
          format={HEADLINES[charted].format}
        />
      {/if}
      {#if errors.error}
        <p class="small muted">The error-free rate is missing: {errors.error.message}</p>
      {:else if troubled}
        <p class="small muted">
          {counted(troubled, "visit")} met an error.
          <a
            href={project.link("impact", {
              ...askedTraffic(),
              filter: address.get("filter"),
              where: address.all("where"),
            })}
          >
            See the stacks behind them
          </a>
        </p>
      {/if}
    {/snippet}
  </Loaded>
</section>

<style>
  p {
    padding: 0.6rem 1.1rem;
    border-top: 1px solid var(--line);
  }
</style>
