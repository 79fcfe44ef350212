<!-- @component What the server shows only once. It goes when the thing that it belongs to does. -->
<script lang="ts">
  import type { Read } from "../api/reads";
  import Copyable from "../ui/Copyable.svelte";
  import Panel from "../ui/Panel.svelte";

  interface Props {
    title: string;
    about: string;
    text: string;
    name: string;
    ownerId: string;
    owners: Pick<Read<{ id: string }[]>, "data" | "dataUpdatedAt">;
  }

  const { title, about, text, name, ownerId, owners }: Props = $props();
  const shownAt = Date.now();
  // A list that could not be read again lacks a new owner, whose secret must not be lost for that.
  const ownerIsGone = $derived(
    owners.dataUpdatedAt > shownAt && !owners.data?.some(({ id }) => id === ownerId),
  );
</script>

{#if !ownerIsGone}
  <div role="status" {@attach (element) => element.scrollIntoView({ block: "nearest" })}>
    <Panel {title} {about}><Copyable {text} {name} /></Panel>
  </div>
{/if}
