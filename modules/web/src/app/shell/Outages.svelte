<!-- @component Says above every page which store does not answer. -->
<script lang="ts">
  import { stores } from "../api/outages.svelte";
</script>

{#each stores.outages as { store, message } (store)}
  <p class="notice bad" role="alert">{message} This page will catch up by itself.</p>
{/each}

<style>
  .notice {
    border-radius: 0;
    text-align: center;
  }
</style>
