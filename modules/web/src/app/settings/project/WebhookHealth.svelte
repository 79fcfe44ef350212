<!-- @component How a webhook's latest deliveries went, and why they fail. -->
<script lang="ts">
  import type { Schema } from "../../api/types";
  import { count } from "../../format/numbers";
  import Ago from "../../ui/Ago.svelte";

  const { health }: { health: Schema["WebhookHealth"] | undefined } = $props();
</script>

<p class="muted small">
  {#if health}
    {const { consecutive_failures: failures, last_delivery: last } = $derived(health)}
    <span class={["badge", failures ? "bad" : "good"]}>{failures ? "failing" : "working"}</span>
    {failures > 1 ? `The last ${count(failures)} messages were` : "The last message was"}
    {failures ? "not delivered" : "delivered"} (<Ago time={last.created_utc} />).
    {last.error}
  {:else}
    Nothing has been sent lately.
  {/if}
</p>
