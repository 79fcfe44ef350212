<script lang="ts">
  import { address, change } from "../navigation/address.svelte";
  import { openProject } from "../shell/project";
  import Field from "../ui/Field.svelte";
  import Form, { type Entered } from "../ui/Form.svelte";
  import {
    DEFAULT_METRICS,
    FIELDS,
    FURTHER_FIELDS,
    MAIN_FIELDS,
    NAMED_METRICS,
    type QueryField,
  } from "./explorer-query";
  import { readSuggestions } from "./suggestions";

  const known = readSuggestions(openProject());
  const suggestions: Record<string, string[]> = $derived({
    event: known.eventsAndGoals,
    interval: ["minute", "hour", "day", "week", "month", "year"],
  });
  /** What can be added to a list by choosing it, as lines with their labels. */
  const additions: Record<string, { prompt: string; lines: string[][] }> = $derived({
    metrics: {
      prompt: "Add a metric",
      lines: [...NAMED_METRICS].map(([key, { label }]) => [key, label]),
    },
    group_by: { prompt: "Add a dimension", lines: known.dimensions.map((name) => [name, name]) },
  });

  function run(entered: Entered) {
    const values = FIELDS.map(({ name, options = {}, words = {} }) => [
      name,
      entered
        .text(name)
        .split("\n")
        .map((line) => valueFor(line.trim(), words))
        .filter((line) => line && line !== Object.keys(options)[0]),
    ]);
    change(Object.fromEntries(values));
  }

  function valueFor(text: string, words: Record<string, string>): string {
    const found = Object.entries(words).find(
      ([, said]) => said.toLowerCase() === text.toLowerCase(),
    );
    return found?.[0] ?? text;
  }

  function textOf({ name, words = {} }: QueryField): string {
    const values =
      name === "metrics" && !address.query.has(name) ? DEFAULT_METRICS : address.all(name);
    return values.map((value) => (Object.hasOwn(words, value) ? words[value] : value)).join("\n");
  }

  function addLine(name: string, select: HTMLSelectElement) {
    const list = select.form?.elements.namedItem(name) as HTMLTextAreaElement;
    list.value = `${list.value.trim()}\n${select.value}`.trim();
    list.scrollTop = list.scrollHeight;
    select.value = "";
  }
</script>

{#snippet controls(fields: QueryField[])}
  <div class="grid">
    {#each fields as field (field.name)}
      {const { name, label, kind, hint, options, words } = $derived(field)}
      <!-- Through derived values, so that a change elsewhere in the address leaves a draft alone. -->
      {const value = $derived(textOf(field))}
      {const checked = $derived(address.query.has(name))}
      {const addition = $derived(additions[name])}
      <div class="field">
        {#if kind === "flag"}
          <Field {name} {label} type="checkbox" value="on" {checked} />
        {:else}
          <Field
            {name}
            {label}
            {hint}
            type={kind === "number" ? "number" : "text"}
            rows={kind === "list" ? 3 : undefined}
            {options}
            suggestions={words ? Object.values(words) : suggestions[name]}
            {value}
          />
        {/if}
        {#if addition}
          <select
            aria-label={addition.prompt}
            onchange={(event) => addLine(name, event.currentTarget)}
          >
            <option value="">{addition.prompt}…</option>
            {#each addition.lines as [line, text] (line)}<option value={line}>{text}</option>{/each}
          </select>
        {/if}
      </div>
    {/each}
  </div>
{/snippet}

<div class="card padded">
  <Form draft label="Run" action={run}>
    {@render controls(MAIN_FIELDS)}
    <details open={FURTHER_FIELDS.some(({ name }) => address.query.has(name))}>
      <summary class="muted">More options</summary>
      {@render controls(FURTHER_FIELDS)}
    </details>
  </Form>
</div>

<style>
  .field {
    display: grid;
    grid-template-columns: minmax(0, 1fr);
    align-content: start;
    gap: 0.3rem;
  }

  summary {
    cursor: pointer;
  }

  details[open] summary {
    margin-bottom: 0.85rem;
  }
</style>
