<!-- @component The frame of a settings page. -->
<script lang="ts">
  import type { Snippet } from "svelte";
  import { link } from "../navigation/address.svelte";
  import NotFound from "../shell/NotFound.svelte";
  import Heading from "../ui/Heading.svelte";
  import Tabs from "../ui/Tabs.svelte";

  interface Props {
    title: string;
    path: string;
    /** Labels by name, of those that the viewer may open. */
    sections: Record<string, string>;
    asked: string | undefined;
    children: Snippet<[string]>;
  }

  const { title, path, sections, asked, children }: Props = $props();
  const current = $derived(asked ?? Object.keys(sections)[0] ?? "");
</script>

{#if Object.hasOwn(sections, current)}
  <Heading {title} />
  <Tabs
    label="Settings"
    tabs={Object.entries(sections).map(([name, label]) => ({
      label,
      href: link(`${path}/${name}`),
      current: name === current,
    }))}
  />
  <div class="column">{@render children(current)}</div>
{:else}
  <NotFound />
{/if}

<style>
  div {
    max-width: 56rem;
  }
</style>
