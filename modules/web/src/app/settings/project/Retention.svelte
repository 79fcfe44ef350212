<script lang="ts">
  import { api, bodyOf } from "../../api/client";
  import { read } from "../../api/reads";
  import type { Schema } from "../../api/types";
  import { counted } from "../../format/numbers";
  import { openProject } from "../../shell/project";
  import Dialog from "../../ui/Dialog.svelte";
  import EditForm, { type Edit } from "../../ui/EditForm.svelte";
  import Field from "../../ui/Field.svelte";
  import type { Entered } from "../../ui/Form.svelte";
  import Loaded from "../../ui/Loaded.svelte";
  import Panel from "../../ui/Panel.svelte";
  import { saved } from "../changes";

  type Kind = keyof typeof KINDS;
  type Days = Record<string, number | null>;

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
  let question = $state.raw<{ losses: string[]; answer: (agreed: boolean) => void }>();

  function daysIn(entered: Entered): Days {
    return Object.fromEntries(
      Object.keys(KINDS).map((kind) => [
        kind,
        entered.text(kind) ? Number(entered.text(kind)) : null,
      ]),
    );
  }

  function send({ changed, expected }: Edit<Days>, dry_run: boolean) {
    const body = { retention_days: changed as Days, expected: { retention_days: expected } };
    return bodyOf(api.PATCH(RULES, { params: { path: project.path, query: { dry_run } }, body }));
  }

  function lossOf(kind: Kind, days: number, removed: Schema["Removed"]): string {
    const events =
      kind === "stacked_events" || kind === "tracked_events" ? removed[kind] : undefined;
    const what = events === undefined ? "all rows" : counted(events, "event");
    const which = days === 0 ? ", and no new ones are kept" : ` older than ${counted(days, "day")}`;
    return `${KINDS[kind][0]}: ${what}${which}`;
  }

  async function ask(edit: Edit<Days>): Promise<boolean> {
    const daysOf = (days: Partial<Days>, kind: Kind) => days[kind] ?? Infinity;
    const shortened = (Object.keys(KINDS) as Kind[]).filter(
      (kind) => daysOf(edit.changed, kind) < daysOf(edit.expected, kind),
    );
    if (shortened.length === 0) return true;
    const { removed } = await send(edit, true);
    const losses = shortened.map((kind) => lossOf(kind, daysOf(edit.changed, kind), removed));
    const agreed = await new Promise<boolean>((answer) => (question = { losses, answer }));
    question = undefined;
    return agreed;
  }
</script>

<Panel title="Days to keep" about="Leave a field empty to keep that data for ever.">
  <Loaded read={rules} lines={5}>
    {#snippet children({ retention_days = {} })}
      <EditForm
        label="Save"
        stored={retention_days}
        valuesIn={daysIn}
        {ask}
        save={(edit) => saved(send(edit, false))}
      >
        {#snippet children(days)}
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
                value={days[name]}
              />
            {/each}
          </div>
          <p class="notice warn">A shorter time removes older data at once, and for good.</p>
        {/snippet}
      </EditForm>
    {/snippet}
  </Loaded>
</Panel>

<Dialog
  title="Remove this data for good?"
  bind:open={() => !!question, () => question?.answer(false)}
>
  <ul class="column">
    {#each question?.losses ?? [] as loss (loss)}<li>{loss}</li>{/each}
  </ul>
  <p class="muted">It goes at once, and a longer time does not bring it back.</p>
  <div class="row">
    <button onclick={() => question?.answer(false)}>Cancel</button>
    <button class="danger" onclick={() => question?.answer(true)}>Remove and save</button>
  </div>
</Dialog>
