<!-- @component Where an answer came from, and the query that asked for it. -->
<script lang="ts">
  import type { Schema } from "../api/types";
  import { inZone, spanLabel } from "../format/times";
  import { openProject } from "../shell/project";
  import Copyable from "../ui/Copyable.svelte";
  import Panel from "../ui/Panel.svelte";
  import Wide from "../ui/Wide.svelte";

  const { plan, query }: { plan: Schema["QueryPlan"]; query: Schema["AnalyticsQuery"] } = $props();
  const project = openProject();
</script>

<Panel title="Plan">
  {#snippet controls()}
    <span class={["badge", plan.complete ? "good" : "warn"]}>
      {plan.complete ? "Complete" : "Incomplete"}
    </span>
  {/snippet}
  {#each [...(plan.suggestions ?? []), ...(plan.notices ?? [])] as text, index (index)}
    <p class="notice">{text}</p>
  {/each}
  <Wide label="Steps of the plan">
    <table class="small">
      <thead>
        <tr><th>Time</th><th>Read from</th><th>Event</th><th>Dimensions</th><th>Index</th></tr>
      </thead>
      <tbody>
        {#each plan.steps ?? [] as { from = "", to = "", source, event, dimensions, index }, step (step)}
          <tr>
            <td>{spanLabel(inZone(from, project.zone), inZone(to, project.zone))}</td>
            <td>{source === "raw" ? "raw events" : `${source} rollups`}</td>
            <td>{event}</td>
            <td>{dimensions?.join(", ")}</td>
            <td>{index}</td>
          </tr>
        {/each}
      </tbody>
    </table>
  </Wide>
  <Copyable text={JSON.stringify(query)} name="query" />
</Panel>
