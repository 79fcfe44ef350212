<!-- @component Names and their values. An object or a list is shown as JSON. -->
<script lang="ts">
  import { NONE } from "../format/numbers";

  interface Props {
    facts: Record<string, unknown>;
    /** Whether they are a program's own names and values, among which null is one. */
    code?: boolean;
  }

  const { facts, code = false }: Props = $props();
</script>

<dl class={{ code }}>
  {#each Object.entries(facts).filter(([, value]) => value !== undefined) as [name, value] (name)}
    <dt class="muted breaks">{name}</dt>
    <dd class="breaks">
      {#if value === null && !code}
        {NONE}
      {:else if typeof value === "object"}
        <pre>{JSON.stringify(value, null, 2)}</pre>
      {:else}
        {value}
      {/if}
    </dd>
  {/each}
</dl>

<style>
  dl {
    display: grid;
    grid-template-columns: min(9rem, 38%) minmax(0, 1fr);
    gap: 0.3rem 0.8rem;
  }

  .code {
    font: 0.78rem/1.6 var(--mono);
  }

  .code dd {
    white-space: pre-wrap;
  }
</style>
