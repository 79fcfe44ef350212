<!-- @component Pages a list by the cursors in its Link header. -->
<script lang="ts" module>
  import { address, go, here } from "../navigation/address.svelte";

  export function isPastFirstPage(): boolean {
    return Boolean(address.get("before") || address.get("after"));
  }
</script>

<script lang="ts">
  import type { Linked, Read } from "../api/reads";
  import Steps from "./Steps.svelte";

  const { list, note }: { list: Read<Linked<unknown[]>>; note?: string } = $props();

  /** An empty page has no links, so the way back is kept from when it had rows. */
  let wayBack: { from: string; to: string } | undefined;

  $effect(() => {
    if (!list.data || list.isPlaceholderData || !isPastFirstPage()) return;
    const previous = pageAt("previous", "before");
    if (previous) {
      wayBack = { from: address.href, to: previous };
    } else if (list.data.body.length === 0 && !list.isFetching) {
      go(wayBack?.from === address.href ? wayBack.to : here({}), { replace: true });
    }
  });

  function pageAt(relation: string, cursor: string) {
    // The links of the page that is being replaced belong to another list or position.
    const value = !list.isPlaceholderData && list.data?.links[relation]?.searchParams.get(cursor);
    return value ? here({ [cursor]: value }) : undefined;
  }
</script>

<div class="row">
  <span class="grow muted small">{note}</span>
  {#if isPastFirstPage()}
    <a class="button quiet" href={here({})}>First</a>
  {/if}
  {#if list.data?.links.previous || list.data?.links.next}<Steps
      label="Pages"
      previous={pageAt("previous", "before")}
      next={pageAt("next", "after")}
    />{/if}
</div>
