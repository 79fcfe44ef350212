<script lang="ts">
  import { tell, warn } from "./toasts.svelte";

  const { text, name }: { text: string; name: string } = $props();

  async function copy() {
    try {
      await navigator.clipboard.writeText(text);
      tell(`Copied the ${name}.`);
    } catch {
      warn("The browser allows no copying here. Select the text, and copy it yourself.");
    }
  }
</script>

<div>
  <pre class="grow" data-name={name}>{text}</pre>
  <button type="button" aria-label="Copy the {name}" onclick={copy}>Copy</button>
</div>

<style>
  div {
    display: flex;
    align-items: start;
    gap: 0.5rem;
    padding: 0.35rem 0.35rem 0.35rem 0.8rem;
    border-radius: 6px;
    background: var(--raised);
  }

  pre {
    padding: 0.4rem 0;
  }
</style>
