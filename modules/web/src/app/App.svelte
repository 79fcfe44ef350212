<script lang="ts">
  import SignIn from "./accounts/SignIn.svelte";
  import { identify, viewer } from "./accounts/viewer.svelte";
  import Welcome from "./accounts/Welcome.svelte";
  import Doorway from "./accounts/Doorway.svelte";
  import { cache } from "./api/cache";
  import { reasonOf } from "./api/failure";
  import { outageBehind, watchStores } from "./api/outages.svelte";
  import { address, followClick, followHistory } from "./navigation/address.svelte";
  import Outages from "./shell/Outages.svelte";
  import Shell from "./shell/Shell.svelte";
  import { theme } from "./shell/theme.svelte";
  import Toasts from "./ui/Toasts.svelte";

  let identified = $state.raw(identify());
  cache.mount();

  $effect(() =>
    watchStores(() => {
      identified.catch(() => (identified = identify()));
      void cache.invalidateQueries();
    }),
  );

  // Before the charts, which read the theme's colours.
  $effect.pre(() => {
    document.documentElement.dataset.theme = theme.shown;
  });
</script>

<svelte:window onpopstate={followHistory} onclick={followClick} />

<Outages />
{#await identified then}
  {#if address.path === "welcome"}
    <Welcome />
  {:else if viewer.account}
    {#key viewer.account.id}<Shell account={viewer.account} />{/key}
  {:else}
    <SignIn />
  {/if}
{:catch error}
  <Doorway title="No answer">
    {#if outageBehind(error)}
      <p class="muted">Waiting for PostgreSQL.</p>
    {:else}
      <p class="notice bad" role="alert">{reasonOf(error)}</p>
    {/if}
    <button onclick={() => (identified = identify())}>Try again</button>
  </Doorway>
{/await}
<Toasts />
