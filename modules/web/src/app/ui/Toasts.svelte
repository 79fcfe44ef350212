<script lang="ts">
  import { dismiss, toasts } from "./toasts.svelte";
</script>

<div class="toasts column" aria-live="polite">
  {#each toasts as toast (toast)}
    <div class={["card row", { bad: toast.failed }]} role={toast.failed ? "alert" : "status"}>
      <span class="grow breaks">{toast.text}</span>
      <button class="quiet" aria-label="Dismiss" onclick={() => dismiss(toast)}>✕</button>
    </div>
  {/each}
</div>

<style>
  .toasts {
    position: fixed;
    z-index: 10;
    bottom: 1rem;
    left: 50%;
    gap: 0.5rem;
    width: min(26rem, 100vw - 2rem);
    translate: -50%;
  }

  .card {
    padding: 0.4rem 0.4rem 0.4rem 0.9rem;
    border-left: 3px solid var(--tone, var(--good));
    box-shadow: var(--shadow);
  }
</style>
