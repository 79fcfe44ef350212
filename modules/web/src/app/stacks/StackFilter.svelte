<!-- @component The `filter` of a list of stacks, as a choice of status and a box for the rest. -->
<script lang="ts">
  import type { ComponentProps } from "svelte";
  import FilterBox from "../filters/FilterBox.svelte";
  import { change } from "../navigation/address.svelte";
  import { namesStatus, splitStatus, STATUS_CHOICES, withStatus } from "./status-filter";

  const { value, ...box }: ComponentProps<typeof FilterBox> = $props();
  const { status, typed } = $derived(splitStatus(value));

  /** A status that is typed replaces the chosen one, which would otherwise contradict it. */
  const toFilter = (text: string) => (namesStatus(text) ? text : withStatus(status, text));
</script>

<div class="row">
  <select
    aria-label="Status"
    value={status}
    onchange={(event) => change({ filter: withStatus(event.currentTarget.value, typed) })}
  >
    {#each Object.entries(STATUS_CHOICES) as [term, label] (term)}
      <option value={term}>{label}</option>
    {/each}
  </select>
  <div class="grow">
    <FilterBox {...box} value={typed} offset={value.lastIndexOf(typed)} {toFilter} />
  </div>
</div>

<style>
  .row {
    align-items: start;
  }

  select {
    flex-grow: 1;
    min-height: 2.4rem;
  }

  /* The list is as wide as the box only on a phone, where each has its own line. */
  .grow {
    flex: 999 1 14rem;
  }
</style>
