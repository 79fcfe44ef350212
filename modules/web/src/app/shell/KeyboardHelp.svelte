<script lang="ts">
  import { shortcuts } from "../navigation/shortcuts";
  import Dialog from "../ui/Dialog.svelte";

  const KEYS = {
    "j k": "Move to the next or previous stack",
    Enter: "Open it",
    x: "Select it",
    Esc: "Clear the selection",
    f: "Mark the selection, or else that stack, as fixed",
    s: "Snooze for a day",
    i: "Ignore",
    r: "Reopen",
    "[ ]": "Previous or next page, or occurrence",
    "/": "Filter",
    "?": "Show these keys",
  };
  let open = $state(false);
</script>

<svelte:window onkeydown={shortcuts({ "?": () => (open = true) })} />

<button class="quiet" onclick={() => (open = true)}>Keyboard</button>
<Dialog title="Keyboard" bind:open>
  <dl>
    {#each Object.entries(KEYS) as [keys, effect] (keys)}
      <dt class="row">
        {#each keys.split(" ") as key (key)}<kbd>{key}</kbd>{/each}
      </dt>
      <dd>{effect}</dd>
    {/each}
  </dl>
</Dialog>

<style>
  dl {
    display: grid;
    grid-template-columns: auto 1fr;
    gap: 0.5rem 1rem;
  }
</style>
