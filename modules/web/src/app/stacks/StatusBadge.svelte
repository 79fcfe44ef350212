<script lang="ts">
  import { statusOf, type Triaged } from "./statuses.svelte";

  const { stack }: { stack: Triaged } = $props();
  const TONES: Partial<Record<Triaged["status"], string>> = {
    fixed: "good",
    regressed: "bad",
    snoozed: "warn",
  };
  const status = $derived(statusOf(stack));
</script>

<span class={["badge", TONES[status]]} data-status>{status}</span>
