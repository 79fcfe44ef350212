<!-- @component Pages a list by the cursors in its Link header. -->
<script lang="ts">
  import type { Linked, Read } from "../api/reads";
  import { address, here } from "../navigation/address.svelte";
  import Steps from "./Steps.svelte";

  const { list, note }: { list: Read<Linked<unknown>>; note?: string } = $props();

  function pageAt(relation: string, cursor: string) {
    // The links of the page that is being replaced belong to another list or position.
    const value = !list.isPlaceholderData && list.data?.links[relation]?.searchParams.get(cursor);
    return value ? here({ [cursor]: value }) : undefined;
  }
</script>

<div class="row">
  <span class="grow muted small">{note}</span>
  {#if address.get("before") || address.get("after")}
    <a class="button quiet" href={here({})}>First</a>
  {/if}
  {#if list.data?.links.previous || list.data?.links.next}<Steps
      label="Pages"
      previous={pageAt("previous", "before")}
      next={pageAt("next", "after")}
    />{/if}
</div>
