<script lang="ts">
  import { address, change } from "../navigation/address.svelte";
  import { openProject } from "../shell/project";
  import Field from "../ui/Field.svelte";
  import Form, { type Entered } from "../ui/Form.svelte";
  import Panel from "../ui/Panel.svelte";
  import { readSuggestions } from "./suggestions";

  const { asked }: { asked: { event: string; filter: string }[] } = $props();
  const WINDOWS = {
    "": "One visit",
    60: "An hour",
    1440: "A day",
    10080: "A week",
    43200: "30 days",
  };
  const suggestions = readSuggestions(openProject());
  const window = address.get("window") ?? "";
  const blank = () => ({ event: "pageview", filter: "" });

  // A draft: the page makes this component anew when the address names other steps.
  // svelte-ignore state_referenced_locally
  const steps = $state(asked.length > 0 ? structuredClone(asked) : [blank(), blank()]);

  function run(entered: Entered) {
    change({
      step: entered.all("step"),
      step_filter: entered.all("step_filter"),
      window: entered.text("window") || undefined,
      breakdown: entered.text("breakdown") || undefined,
    });
  }
</script>

<Panel title="Steps">
  <Form draft label="Run" action={run}>
    <ol class="column">
      {#each steps as step, index (step)}
        {const name = $derived(`step ${index + 1}`)}
        <li class="row">
          <span class="badge">{index + 1}</span>
          <span class="row grow">
            <input
              name="step"
              aria-label="Event of {name}"
              list="funnel-events"
              required
              bind:value={step.event}
            />
            <input
              name="step_filter"
              aria-label="Filter of {name}"
              placeholder="Any, or such as page:/cart"
              bind:value={step.filter}
            />
          </span>
          <span>
            <button
              type="button"
              class="quiet"
              aria-label="Move {name} up"
              disabled={index === 0}
              onclick={() => steps.splice(index - 1, 0, ...steps.splice(index, 1))}
            >
              ↑
            </button>
            <button
              type="button"
              class="quiet"
              aria-label="Remove {name}"
              disabled={steps.length <= 2}
              onclick={() => steps.splice(index, 1)}
            >
              ✕
            </button>
          </span>
        </li>
      {/each}
    </ol>
    <datalist id="funnel-events">
      {#each new Set(suggestions.eventsAndGoals) as event (event)}<option value={event}
        ></option>{/each}
    </datalist>
    <div><button type="button" onclick={() => steps.push(blank())}>Add a step</button></div>
    <div class="grid">
      <Field
        label="All within"
        name="window"
        value={window}
        options={{ [window]: `${window} minutes`, ...WINDOWS }}
      />
      <Field
        label="Break down by"
        name="breakdown"
        value={address.get("breakdown")}
        suggestions={suggestions.dimensions}
      />
    </div>
  </Form>
</Panel>

<style>
  ol,
  .grid {
    max-width: 46rem;
  }

  li {
    flex-wrap: nowrap;

    white-space: nowrap;
  }

  li button {
    padding-inline: 0.4rem;
  }

  input {
    flex: 1 1 10rem;
    min-width: 0;
  }

  input + input {
    flex-grow: 3;
  }

  .badge {
    min-width: 1.5rem;
    text-align: center;
  }
</style>
