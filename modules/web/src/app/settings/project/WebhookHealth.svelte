<!-- @component Whether a webhook works, by its last attempt, and why it fails. -->
<script lang="ts">
  import type { Schema } from "../../api/types";
  import Ago from "../../ui/Ago.svelte";

  const { webhook }: { webhook: Schema["Webhook"] } = $props();
  const last = $derived(webhook.last_attempt);
</script>

<p class="muted small">
  {#if !webhook.enabled}
    <span class="badge warn">off</span>
  {:else if last}
    <span class={["badge", last.error ? "bad" : "good"]}>{last.error ? "failing" : "working"}</span>
  {/if}
  {#if last}
    Last tried <Ago time={last.time_utc} />. {last.error ?? "The message was delivered."}
  {:else}
    This URL has not been tried yet.
  {/if}
</p>
