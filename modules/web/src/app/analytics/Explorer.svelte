<script lang="ts">
  import { api } from "../api/client";
  import TimePicker from "../filters/TimePicker.svelte";
  import { address } from "../navigation/address.svelte";
  import { openProject } from "../shell/project";
  import Heading from "../ui/Heading.svelte";
  import Loaded from "../ui/Loaded.svelte";
  import SkipPager, { skipped } from "../ui/SkipPager.svelte";
  import { attempt } from "../ui/toasts.svelte";
  import SavedViews from "../views/SavedViews.svelte";
  import { comparedWith } from "./compared-range";
  import { queryIn } from "./explorer-query";
  import ExplorerCharts from "./ExplorerCharts.svelte";
  import ExplorerForm from "./ExplorerForm.svelte";
  import ExplorerRows from "./ExplorerRows.svelte";
  import Plan from "./Plan.svelte";
  import PlanWarnings from "./PlanWarnings.svelte";
  import { QUERY, queryAnalytics } from "./queries";
  import { askedTraffic, TRAFFIC_DEFAULTS } from "./traffic-address";
  import TrafficFilter from "./TrafficFilter.svelte";

  const PAGE_SIZE = 100;
  const project = openProject();
  const { time, filter, segment } = $derived(askedTraffic());
  const query = $derived({
    ...queryIn(address.query),
    time,
    filter,
    segments: [...segment, ...address.all("segments")],
  });
  const answer = queryAnalytics("studies", project, () => ({
    ...query,
    limit: PAGE_SIZE,
    skip: skipped(),
  }));

  async function download() {
    const params = { path: project.path, query: { format: "csv" as const } };
    const { data } = await api.POST(QUERY, { params, body: query, parseAs: "blob" });
    const href = URL.createObjectURL(data as Blob);
    Object.assign(document.createElement("a"), { href, download: "query.csv" }).click();
    URL.revokeObjectURL(href);
  }
</script>

<Heading title="Explorer">
  <TimePicker value={time} />
  <button onclick={() => attempt(download)}>CSV</button>
</Heading>
<SavedViews page="explorer" defaults={TRAFFIC_DEFAULTS}>
  <TrafficFilter error={answer.error} />
</SavedViews>
<ExplorerForm />

<Loaded read={answer} lines={6} filtered>
  {#snippet children(result)}
    <div class="column">
      <PlanWarnings plan={result.plan} open />
      {#if result.previous}<p class="muted small">{comparedWith(result)}</p>{/if}
      {#if query.interval && result.total_rows > 0 && !answer.error}<ExplorerCharts {query} />{/if}
      <ExplorerRows {result} />
      <SkipPager list={answer} size={PAGE_SIZE} noun="row" />
      <Plan plan={result.plan} {query} />
    </div>
  {/snippet}
</Loaded>
