<!-- @component Names and their values. An object or a list is shown as JSON. -->
<script lang="ts">
  const { facts }: { facts: Record<string, unknown> } = $props();
</script>

<dl>
  {#each Object.entries(facts).filter(([, value]) => value !== undefined) as [name, value] (name)}
    <dt class="muted breaks">{name}</dt>
    <dd class="breaks">
      {#if typeof value === "object"}<pre>{JSON.stringify(value, null, 2)}</pre>{:else}{value}{/if}
    </dd>
  {/each}
</dl>

<style>
  dl {
    display: grid;
    grid-template-columns: min(9rem, 38%) minmax(0, 1fr);
    gap: 0.3rem 0.8rem;
  }
</style>
