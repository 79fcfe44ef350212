<script lang="ts">
  import type { Read } from "../api/reads";
  import AllTimeOffer from "../filters/AllTimeOffer.svelte";
  import { here } from "../navigation/address.svelte";
  import { openProject } from "../shell/project";
  import { isPastFirstPage } from "../ui/CursorPager.svelte";
  import Empty from "../ui/Empty.svelte";
  import { splitStatus } from "./status-filter";

  interface Props {
    noun: string;
    list: Read<unknown>;
    filter: string;
    time: string;
  }

  const { noun, list, filter, time }: Props = $props();
  const project = openProject();
  const { status, typed } = $derived(splitStatus(filter));
</script>

<!-- An empty later page says nothing of the list, and its pager is about to leave it. -->
{#if !isPastFirstPage() && !list.isPlaceholderData}
  <Empty title="No {noun} matches">
    <AllTimeOffer {time} />
    {#if status && typed}<a href={here({ filter: typed })}>Search every status</a>.{/if}
    {#if filter}
      <a href={here({ filter: "" })}>{typed ? "Drop the filter" : "Show every status"}</a>.
    {/if}
    {#if !typed}<a href={project.link("setup")}>Send some events</a>.{/if}
  </Empty>
{/if}
