<script lang="ts">
  import type { Snippet } from "svelte";

  let {
    title,
    open = $bindable(),
    children,
  }: { title: string; open: boolean; children: Snippet } = $props();
  const id = $props.id();

  function show(dialog: HTMLDialogElement) {
    const opener = document.activeElement;
    dialog.showModal();
    return () => opener instanceof HTMLElement && opener.focus();
  }
</script>

{#if open}
  <dialog class="card" aria-labelledby={id} onclose={() => (open = false)} {@attach show}>
    <div class="column">
      <h2 {id}>{title}</h2>
      {@render children()}
    </div>
    <button class="quiet" aria-label="Close" onclick={() => (open = false)}>✕</button>
  </dialog>
{/if}

<style>
  dialog {
    width: 30rem;
    padding: 1.25rem;
    color: inherit;
    box-shadow: var(--shadow);
    text-align: left;
    white-space: normal;
  }

  dialog::backdrop {
    background: #0007;
  }

  h2 {
    padding-right: 2rem;
    font-size: 1rem;
    overflow-wrap: anywhere;
  }

  button {
    position: absolute;
    top: 0.9rem;
    right: 0.7rem;
  }
</style>
