<!-- @component A titled card. -->
<script lang="ts">
  import type { Snippet } from "svelte";

  interface Props {
    title: string;
    about?: string;
    controls?: Snippet;
    /** Lets a table or a list reach the edges. */
    flush?: boolean;
    children: Snippet;
  }

  const { title, about, controls, flush = false, children }: Props = $props();
  const id = $props.id();
</script>

<section class="card" aria-labelledby={id}>
  <div class="row head">
    <div class="name">
      <h2 {id}>{title}</h2>
      {#if about}<p class="muted small">{about}</p>{/if}
    </div>
    {@render controls?.()}
  </div>
  <div class={flush ? "" : "column body"}>{@render children()}</div>
</section>

<style>
  .head {
    padding: 0.75rem 1rem 0.5rem;
  }

  .name {
    flex: 1 1 auto;
    overflow-wrap: anywhere;
  }

  .name:has(p) {
    flex-basis: 14rem;
  }

  .body {
    padding: 0.25rem 1rem 1rem;
  }
</style>
