<!-- @component For an empty result: a link to the same search with no time range. -->
<script lang="ts">
  import { here } from "../navigation/address.svelte";

  const { time }: { time: string } = $props();
</script>

{#if time !== "*"}<a href={here({ time: "*" })}>Search all time</a>.{/if}
