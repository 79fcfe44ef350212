<script lang="ts">
  import { csvUrl } from "../api/client";
  import { read } from "../api/reads";
  import TimePicker from "../filters/TimePicker.svelte";
  import { change } from "../navigation/address.svelte";
  import { openProject } from "../shell/project";
  import Heading from "../ui/Heading.svelte";
  import SavedViews from "../views/SavedViews.svelte";
  import GoalsPanel from "./GoalsPanel.svelte";
  import { PANELS } from "./panels";
  import ReportPanel from "./ReportPanel.svelte";
  import Traffic from "./Traffic.svelte";
  import {
    askedTraffic,
    chosenComparison,
    comparedTraffic,
    TRAFFIC_DEFAULTS,
  } from "./traffic-address";
  import TrafficFilter from "./TrafficFilter.svelte";
  import VisitorsNow from "./VisitorsNow.svelte";

  const COMPARISONS = {
    "previous-period": "vs. previous period",
    "previous-year": "vs. a year before",
    none: "No comparison",
  };
  const project = openProject();
  const comparison = $derived(chosenComparison());
  const query = $derived(comparedTraffic());

  const series = read("traffic", "/api/v2/projects/{project}/analytics/timeseries", () => ({
    path: project.path,
    query,
  }));
  const hadTraffic = $derived(Boolean(series.data?.previous?.totals?.pageviews));
  const goals = read("traffic", "/api/v2/projects/{project}/analytics/goals", () => ({
    path: project.path,
    query: { ...askedTraffic(), limit: 100 },
  }));

  // A goal has a rate though no page view matches, if the filter is on a goal's dimension.
  let onlyGoalsMatch = $state(false);
  $effect(() => {
    if (series.isPlaceholderData || goals.isPlaceholderData) return;
    const hasRate = goals.data?.rows.some(({ values }) => values.conversion_rate !== null) ?? false;
    onlyGoalsMatch = query.filter !== "" && series.data?.totals.pageviews === 0 && hasRate;
  });
</script>

<Heading title="Overview">
  <VisitorsNow />
  <TimePicker value={query.time} />
  <select
    aria-label="Comparison"
    value={comparison}
    onchange={(event) => change({ compare: event.currentTarget.value })}
  >
    {#each Object.entries(COMPARISONS) as [value, label] (value)}<option {value}>
        {label}
      </option>{/each}
    {#if !(comparison in COMPARISONS)}<option value={comparison}>vs. {comparison}</option>{/if}
  </select>
  {#if !onlyGoalsMatch}
    <a class="button" download href={csvUrl(`projects/${project.id}/analytics/timeseries`, query)}>
      CSV
    </a>
  {/if}
</Heading>
<SavedViews page="analytics" defaults={TRAFFIC_DEFAULTS}>
  <TrafficFilter error={series.error} />
</SavedViews>
{#if onlyGoalsMatch}
  <p class="notice">
    Page views lack a dimension of this filter, so it narrows the goals and not their audience.
    Click a goal to see the traffic of the visitors who reached it.
  </p>
  <GoalsPanel report={goals} {onlyGoalsMatch} />
{:else}
  <Traffic {series} compare={query.compare} />
  {#if series.data || !series.error}
    <div class="grid">
      {#each PANELS as panel (panel.name)}<ReportPanel {panel} {hadTraffic} />{/each}
    </div>
    <GoalsPanel report={goals} />
  {/if}
{/if}

<style>
  .grid {
    grid-template-columns: repeat(2, minmax(0, 1fr));
  }

  @media (max-width: 1000px) {
    .grid {
      grid-template-columns: minmax(0, 1fr);
    }
  }
</style>
