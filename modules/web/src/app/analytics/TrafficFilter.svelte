<!-- @component The typed filter on dimensions, and the conditions that clicks have added. -->
<script lang="ts">
  import FilterBox from "../filters/FilterBox.svelte";
  import { address, here } from "../navigation/address.svelte";
  import { inWords } from "./page-segments";
  import { askedTraffic } from "./traffic-address";

  const { error }: { error: unknown } = $props();
  const typed = $derived(address.get("filter") ?? "");
  const conditions = $derived(
    ["where", "segment"].flatMap((kind) => address.all(kind).map((text) => ({ kind, text }))),
  );
</script>

<FilterBox
  value={typed}
  fields="analytics"
  example="country:DE source:Google"
  {error}
  offset={askedTraffic().filter.indexOf(typed)}
/>
{#if conditions.length > 0}
  <ul class="row" aria-label="Conditions">
    {#each conditions as { kind, text }, index (index)}
      <li>
        <a
          class="button"
          aria-label="Remove {inWords(text)}"
          href={here({ [kind]: address.all(kind).filter((other) => other !== text) })}
        >
          <span class="clipped">{inWords(text)}</span> ✕
        </a>
      </li>
    {/each}
  </ul>
{/if}

<style>
  li {
    max-width: 100%;
  }

  a {
    border-color: transparent;
    background: var(--accent-wash);
    color: var(--accent);
  }
</style>
