<script lang="ts">
  import { api, bodyOf } from "../api/client";
  import { cached } from "../api/reads";
  import TimePicker from "../filters/TimePicker.svelte";
  import { address } from "../navigation/address.svelte";
  import { openProject } from "../shell/project";
  import Empty from "../ui/Empty.svelte";
  import Heading from "../ui/Heading.svelte";
  import Loaded from "../ui/Loaded.svelte";
  import SavedViews from "../views/SavedViews.svelte";
  import FunnelBuilder from "./FunnelBuilder.svelte";
  import FunnelResult from "./FunnelResult.svelte";
  import { askedTraffic, askedTrafficBody, TRAFFIC_DEFAULTS } from "./traffic-address";
  import TrafficFilter from "./TrafficFilter.svelte";

  const FUNNEL = "/api/v2/projects/{project}/analytics/funnel";
  const project = openProject();

  const steps = $derived(
    address
      .all("step")
      .map((event, index) => ({ event, filter: address.all("step_filter")[index] ?? "" })),
  );
  const query = $derived({
    ...askedTrafficBody(),
    steps,
    window_minutes: Number(address.get("window")) || undefined,
    breakdown: address.get("breakdown"),
  });
  const funnel = cached(
    "studies",
    FUNNEL,
    () => (steps.length > 0 ? query : undefined),
    (body, signal) => bodyOf(api.POST(FUNNEL, { params: { path: project.path }, body, signal })),
  );
</script>

<Heading title="Funnel"><TimePicker value={askedTraffic().time} /></Heading>
<SavedViews page="funnel" defaults={TRAFFIC_DEFAULTS}>
  <!-- A fault may lie in any step's filter, so it is shown with the result. -->
  <TrafficFilter error={undefined} />
</SavedViews>
{#key JSON.stringify([steps, query.window_minutes, query.breakdown])}<FunnelBuilder
    asked={steps}
  />{/key}

{#if steps.length === 0}
  <div class="card">
    <Empty title="Name two steps or more">
      A step is a goal or an event, such as a page view, with an optional filter.
    </Empty>
  </div>
{:else}
  <Loaded read={funnel} lines={6}>
    {#snippet children(result)}<FunnelResult {result} />{/snippet}
  </Loaded>
{/if}
