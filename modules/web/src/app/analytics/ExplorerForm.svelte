<script lang="ts">
  import { address, change } from "../navigation/address.svelte";
  import Field from "../ui/Field.svelte";
  import Form, { type Entered } from "../ui/Form.svelte";
  import {
    DEFAULT_METRICS,
    FIELDS,
    FURTHER_FIELDS,
    MAIN_FIELDS,
    type QueryField,
  } from "./explorer-query";

  function run(entered: Entered) {
    const values = FIELDS.map(({ name, options }) => [
      name,
      entered
        .text(name)
        .split("\n")
        .map((line) => line.trim())
        .filter((line) => line && line !== options?.[0]),
    ]);
    change(Object.fromEntries(values));
  }

  function textOf(name: string): string {
    return (
      name === "metrics" && !address.query.has(name) ? DEFAULT_METRICS : address.all(name)
    ).join("\n");
  }
</script>

{#snippet controls(fields: QueryField[])}
  <div class="grid">
    {#each fields as { name, label, kind, hint, options } (name)}
      {#if kind === "flag"}
        <Field {name} {label} type="checkbox" value="on" checked={address.query.has(name)} />
      {:else}
        <Field
          {name}
          {label}
          {hint}
          type={kind === "number" ? "number" : "text"}
          rows={kind === "list" ? 3 : undefined}
          options={options && Object.fromEntries(options.map((option) => [option, option]))}
          value={textOf(name)}
        />
      {/if}
    {/each}
  </div>
{/snippet}

<div class="card padded">
  <Form label="Run" action={run}>
    {@render controls(MAIN_FIELDS)}
    <details open={FURTHER_FIELDS.some(({ name }) => address.query.has(name))}>
      <summary class="muted">More options</summary>
      {@render controls(FURTHER_FIELDS)}
    </details>
  </Form>
</div>

<style>
  summary {
    cursor: pointer;
  }

  details[open] summary {
    margin-bottom: 0.85rem;
  }
</style>
