<script lang="ts">
  import { api } from "../../api/client";
  import { read } from "../../api/reads";
  import { openProject } from "../../shell/project";
  import Field from "../../ui/Field.svelte";
  import Form, { type Entered } from "../../ui/Form.svelte";
  import Loaded from "../../ui/Loaded.svelte";
  import Panel from "../../ui/Panel.svelte";
  import { saved } from "../changes";

  const RULES = "/api/v2/projects/{project}/analytics/rules";
  const KINDS = {
    stacked_events: ["Errors and logs", "Their stacks and totals stay."],
    tracked_events: ["Page views and tracked events", "Funnels, segments and impact need them."],
    minute_rows: ["Rollups by minute", "0 switches them off."],
    hour_rows: ["Rollups by hour", ""],
    day_rows: ["Rollups by day and month", ""],
  } as const;

  const project = openProject();
  const rules = read("settings", RULES, () => ({ path: project.path }));

  function save(entered: Entered) {
    const days = Object.keys(KINDS).map((kind) => [
      kind,
      entered.text(kind) ? Number(entered.text(kind)) : null,
    ]);
    const body = { retention_days: Object.fromEntries(days) };
    return saved(api.PATCH(RULES, { params: { path: project.path }, body }));
  }
</script>

<Panel title="Days to keep" about="Leave a field empty to keep that data for ever.">
  <Loaded read={rules} lines={5}>
    {#snippet children({ retention_days })}
      <Form label="Save" action={save}>
        <div class="grid">
          {#each Object.entries(KINDS) as [name, [label, hint]] (name)}
            <Field
              {name}
              {label}
              hint={hint || undefined}
              type="number"
              min="0"
              max="36500"
              placeholder="For ever"
              value={retention_days?.[name]}
            />
          {/each}
        </div>
        <p class="notice warn">A shorter time removes older data at once, and for good.</p>
      </Form>
    {/snippet}
  </Loaded>
</Panel>
