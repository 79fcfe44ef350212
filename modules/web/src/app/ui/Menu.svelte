<!-- @component A button that unfolds a list of buttons and links. -->
<script lang="ts">
  import type { Snippet } from "svelte";

  const { label, children }: { label: string; children: Snippet } = $props();
  let details: HTMLDetailsElement;
  let open = $state(false);
  let opensLeft = $state(false);

  function closeAfter({ target }: MouseEvent) {
    if (!(target instanceof Element && target.closest("summary")?.parentNode === details)) {
      open = false;
    }
  }

  function closeOnEscape(event: KeyboardEvent) {
    if (open && event.key === "Escape") {
      event.preventDefault();
      open = false;
      details.querySelector("summary")?.focus();
    }
  }
</script>

<svelte:document onclick={closeAfter} onkeydown={closeOnEscape} />

<details bind:this={details} bind:open data-menu>
  <summary
    class="button"
    onclick={() => (opensLeft = details.getBoundingClientRect().left > innerWidth / 2)}
  >
    {label} <span class="muted small" aria-hidden="true">▾</span>
  </summary>
  <div class={["card", { opensLeft }]}>{@render children()}</div>
</details>

<style>
  details {
    position: relative;
  }

  div {
    position: absolute;
    z-index: 4;
    display: grid;
    min-width: 10rem;
    margin-top: 0.25rem;
    padding: 0.25rem;
    box-shadow: var(--shadow);
  }

  .opensLeft {
    right: 0;
  }

  div > :global(:is(button, .button)) {
    justify-content: start;
    border: 0;
    font-weight: 400;
  }
</style>
