<script lang="ts">
  import PlanWarnings from "../analytics/PlanWarnings.svelte";
  import { read } from "../api/reads";
  import { count, counted, percent } from "../format/numbers";
  import { address } from "../navigation/address.svelte";
  import { openProject } from "../shell/project";
  import Loaded from "../ui/Loaded.svelte";
  import Panel from "../ui/Panel.svelte";
  import Verdict from "./Verdict.svelte";

  const { id, time }: { id: string; time: string } = $props();
  const project = openProject();
  const impact = read("studies", "/api/v2/stacks/{id}/impact", () => ({
    path: { id },
    query: { time, goal: address.get("goal") },
  }));
</script>

<Panel title="Impact">
  {#snippet controls()}
    {#if impact.data?.sessions}<Verdict conversion={impact.data.conversion} />{/if}
  {/snippet}
  <Loaded read={impact}>
    {#snippet children({
      sessions,
      visitors,
      ended_rate,
      conversion,
      goal,
      events_without_session,
      plan,
    })}
      <div class="column">
        {#if sessions === 0}
          <p class="muted">No tracked visit met it in this time range.</p>
        {:else}
          <p>
            <strong>{counted(sessions, "visit")}</strong> by {counted(visitors, "visitor")} met it, and
            {percent(ended_rate)} of them ended within a minute.
          </p>
          {#if conversion?.difference === null}
            <p class="muted">
              No other visit reached the same pages, so there is nothing to compare.
            </p>
          {:else if conversion && goal}
            <p>
              <strong>{percent(conversion.met.rate)}</strong> reached {goal.name}, against
              <strong>{percent(conversion.others.rate)}</strong> of the others on the same pages.
              {#if conversion.verdict === "harmful"}
                That is about <strong>{count(conversion.shortfall)}</strong> too few.
              {/if}
              <span class="muted">It is a correlation, and need not be the cause.</span>
            </p>
          {:else}
            <p class="muted">
              <a href={project.link("settings/goals")}>Add a goal</a> to see what it costs.
            </p>
          {/if}
          {#if events_without_session > 0}
            <p class="muted small">
              Left out: {counted(events_without_session, "error")} in no visit.
            </p>
          {/if}
        {/if}
        <PlanWarnings {plan} />
      </div>
    {/snippet}
  </Loaded>
</Panel>
