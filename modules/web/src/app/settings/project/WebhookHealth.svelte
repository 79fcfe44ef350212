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
    {#if failures === 0}
      <span class="badge good">working</span>
      The last message, from <Ago time={last.created_utc} />, was delivered.
    {:else}
      <span class="badge bad">failing</span>
      {#if failures === 1}
        The last message, from <Ago time={last.created_utc} />, was not delivered.
      {:else}
        The last {count(failures)} messages were not delivered. The newest is from <Ago
          time={last.created_utc}
        />.
      {/if}
      {last.error}
    {/if}
  {:else}
    Nothing has been sent lately.
  {/if}
</p>
