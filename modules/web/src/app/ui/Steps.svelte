<!-- @component Links to what comes before and after, also by the keys [ and ]. -->
<script lang="ts">
  import { go } from "../navigation/address.svelte";
  import { shortcuts } from "../navigation/shortcuts";

  interface Props {
    label: string;
    previous: string | undefined;
    next: string | undefined;
    names?: [string, string];
  }

  const { label, previous, next, names = ["Previous", "Next"] }: Props = $props();
</script>

<svelte:window
  onkeydown={shortcuts({ "[": () => previous && go(previous), "]": () => next && go(next) })}
/>

<nav class="row" aria-label={label}>
  {#each [previous, next] as href, index (index)}
    <!-- Without an href an anchor is no link, so the role is stated. -->
    <a class="button" {href} role={href ? undefined : "link"} aria-disabled={!href}>
      {names[index]}
    </a>
  {/each}
</nav>
