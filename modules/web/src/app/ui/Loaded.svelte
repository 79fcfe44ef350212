<!-- @component A read's result, or else its wait or its failure. -->
<script lang="ts" generics="T">
  import type { Snippet } from "svelte";
  import { isFilterFault } from "../api/failure";
  import { outageBehind } from "../api/outages.svelte";
  import type { Read } from "../api/reads";

  interface Props {
    read: Read<T>;
    /** How many lines stand in while it loads. */
    lines?: number;
    /** Whether a filter box on the page shows what is wrong with the filter. */
    filtered?: boolean;
    children?: Snippet<[T]>;
  }

  const { read, lines = 3, filtered = false, children }: Props = $props();
  const outage = $derived(outageBehind(read.error));
</script>

{#if filtered && isFilterFault(read.error)}
  <p class="padded muted">Mend the filter to see this.</p>
{:else if outage}
  <p class="padded muted">
    {read.data === undefined ? "" : "This may be out of date."}
    Waiting for {outage.store}.
  </p>
{:else if read.error}
  <div class="notice bad row" role="alert">
    <span class="grow">
      {read.data === undefined ? "" : "This may be out of date."}
      {read.error.message}
    </span>
    <button onclick={() => read.refetch()}>Try again</button>
  </div>
{:else if read.data === undefined}
  <div class="column padded" role="status" aria-busy="true" aria-label="Loading">
    {#each { length: lines }, line (line)}<span class="line"></span>{/each}
  </div>
{/if}
{#if read.data !== undefined}
  <div class="result" aria-busy={read.isPlaceholderData}>{@render children?.(read.data)}</div>
{/if}

<style>
  .notice {
    margin: 0.5rem;
  }

  .line {
    height: 1.25rem;
    border-radius: 4px;
    background: var(--raised);
    animation: pulse 0.9s infinite alternate;
  }

  .result {
    min-width: 0;
  }

  .result[aria-busy="true"] {
    opacity: 0.55;
    transition: opacity 0.15s 0.15s;
  }

  @keyframes pulse {
    to {
      opacity: 0.4;
    }
  }
</style>
