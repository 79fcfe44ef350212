<!-- @component Lets a table scroll sideways on a narrow screen, by keyboard too. -->
<script lang="ts">
  import type { Snippet } from "svelte";

  const { label, children }: { label: string; children: Snippet } = $props();
</script>

<!-- svelte-ignore a11y_no_noninteractive_tabindex -->
<div role="group" aria-label={label} tabindex="0">{@render children()}</div>

<style>
  div {
    position: relative;
    overflow-x: auto;
    /* A phone shows no scroll bar, so a shadow marks the edge until the end scrolls over it. */
    background:
      linear-gradient(var(--surface), var(--surface)) right / 1rem 100% no-repeat local,
      linear-gradient(to right, transparent, var(--control-line)) right / 0.7rem 100% no-repeat;
    border-radius: var(--radius);
  }

  @media (max-width: 760px) {
    div :global(:is(th, td)) {
      padding-inline: 0.3rem;
    }

    div :global(:is(th, td):first-child) {
      min-width: 5.5rem;
      padding-left: 1rem;
      overflow-wrap: anywhere;
    }

    div :global(:is(th, td):last-child) {
      padding-right: 1rem;
    }
  }
</style>
