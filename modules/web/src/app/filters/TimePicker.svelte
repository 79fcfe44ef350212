<!-- @component The page's `time`: a usual range, two dates, or anything in the time language. -->
<script lang="ts">
  import { DateTime } from "luxon";
  import { between, endsOf, inZone, spanLabel } from "../format/times";
  import { change } from "../navigation/address.svelte";
  import { openProject } from "../shell/project";
  import Dialog from "../ui/Dialog.svelte";
  import Field from "../ui/Field.svelte";
  import Form, { type Entered } from "../ui/Form.svelte";

  const { value, allTime = false }: { value: string; allTime?: boolean } = $props();
  const project = openProject();
  const CUSTOM = "custom";

  const usual: Record<string, string> = $derived({
    "1h": "Last hour",
    "24h": "Last 24 hours",
    today: "Today",
    "7d": "Last 7 days",
    "14d": "Last 14 days",
    "30d": "Last 30 days",
    "90d": "Last 90 days",
    "this month": "This month",
    "last month": "Last month",
    "last 12 months": "Last 12 months",
    ...((allTime || value === "*") && { "*": "All time" }),
  });
  const ends = $derived(endsOf(value, project.zone));
  const today = $derived(DateTime.now().setZone(project.zone).startOf("day"));
  let customising = $state(false);

  function choose(select: HTMLSelectElement) {
    if (select.value !== CUSTOM) return change({ time: select.value });
    select.value = value;
    customising = true;
  }

  function apply(entered: Entered) {
    const from = inZone(entered.text("from"), project.zone);
    const to = inZone(entered.text("to"), project.zone);
    if (!entered.text("words") && !(from < to)) throw new Error("Give a start before the end.");
    change({ time: entered.text("words") || between(from, to) });
    customising = false;
  }

  const local = (time: DateTime) => time.toFormat("yyyy-LL-dd'T'HH:mm");
</script>

<select aria-label="Time range" {value} onchange={(event) => choose(event.currentTarget)}>
  {#if !Object.hasOwn(usual, value)}
    <option {value}>{ends ? spanLabel(...ends) : value}</option>
  {/if}
  {#each Object.entries(usual) as [time, label] (time)}
    <option value={time}>{label}</option>
  {/each}
  <option value={CUSTOM}>Custom…</option>
</select>

<Dialog title="Time range" bind:open={customising}>
  <Form label="Apply" action={apply}>
    <Field label="From" name="from" type="datetime-local" value={local(ends?.[0] ?? today)} />
    <Field
      label="Until"
      name="to"
      type="datetime-local"
      value={local(ends?.[1] ?? today.plus({ days: 1 }))}
      hint="In {project.zone}."
    />
    <Field label="Or in words" name="words" hint="Such as yesterday, last 6 hours or 2026-03." />
  </Form>
</Dialog>
