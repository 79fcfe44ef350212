<script lang="ts">
  import type { Schema } from "../api/types";
  import { count, percent } from "../format/numbers";
  import Panel from "../ui/Panel.svelte";
  import Wide from "../ui/Wide.svelte";
  import { labelOf } from "./dimensions";
  import PlanWarnings from "./PlanWarnings.svelte";

  const { result }: { result: Schema["Funnel"] } = $props();
  const dimension = $derived(Object.keys(result.rows[0]?.dimensions ?? {})[0]);
  const completed = $derived(result.steps.at(-1)?.rate_from_first ?? null);
</script>

<div class="column">
  <PlanWarnings plan={result.plan} />
  <Panel
    title="Visitors"
    about={completed === null
      ? "Nobody took the first step."
      : `${percent(completed)} got from the first step to the last.`}
  >
    <ol class="column">
      {#each result.steps as step, index (index)}
        <li>
          <div class="row">
            <span class="grow clipped">
              <span class="title">{step.event}</span> <span class="muted">{step.filter}</span>
            </span>
            {#if index > 0 && step.rate_from_previous !== null}
              <span class="muted small">
                {percent(step.rate_from_previous)} went on, {count(step.drop_off)} left
              </span>
            {/if}
            <strong class="number">{count(step.visitors)}</strong>
          </div>
          <div class="bar" style:--share="{100 * (step.rate_from_first ?? 0)}%"></div>
        </li>
      {/each}
    </ol>
  </Panel>

  {#if dimension}
    <Panel title="By {dimension}" about="{result.rows.length} of {count(result.total_rows)}" flush>
      <Wide label="Steps by {dimension}">
        <table>
          <thead>
            <tr>
              <th>{dimension}</th>
              {#each result.steps.keys() as index (index)}<th class="number">
                  Step {index + 1}
                </th>{/each}
              <th class="number">Completed</th>
            </tr>
          </thead>
          <tbody>
            {#each result.rows as { dimensions, steps }, row (row)}
              <tr>
                <td>{labelOf(dimension, dimensions[dimension])}</td>
                {#each steps as step, index (index)}<td class="number">
                    {count(step.visitors)}
                  </td>{/each}
                <td class="number title">{percent(steps.at(-1)?.rate_from_first)}</td>
              </tr>
            {/each}
          </tbody>
        </table>
      </Wide>
    </Panel>
  {/if}
</div>

<style>
  .grow {
    flex-basis: 12rem;
  }

  strong {
    min-width: 4rem;
    margin-left: auto;
  }

  .bar {
    height: 1.4rem;
    margin-top: 0.25rem;
    border-radius: 4px;
    background: linear-gradient(var(--chart), var(--chart)) 0 / var(--share) no-repeat var(--raised);
  }
</style>
