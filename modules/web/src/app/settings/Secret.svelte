<!-- @component What the server shows only once. -->
<script lang="ts">
  import Copyable from "../ui/Copyable.svelte";
  import Panel from "../ui/Panel.svelte";

  const { title, about, text, name }: { title: string; about: string; text: string; name: string } =
    $props();
</script>

<div role="status" {@attach (element) => element.scrollIntoView({ block: "nearest" })}>
  <Panel {title} {about}><Copyable {text} {name} /></Panel>
</div>
