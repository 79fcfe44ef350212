<!-- @component Why an answer is not complete. -->
<script lang="ts">
  import type { Schema } from "../api/types";

  const { plan }: { plan: Schema["QueryPlan"] | undefined } = $props();
</script>

{#each new Set(plan?.warnings) as warning (warning)}
  <p class="notice warn small">{warning}</p>
{/each}
