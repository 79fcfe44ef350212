<script lang="ts">
  import { here } from "../navigation/address.svelte";
  import { openProject } from "../shell/project";
  import Empty from "../ui/Empty.svelte";

  const { noun }: { noun: string } = $props();
  const project = openProject();
</script>

<Empty title="No {noun} matches">
  <a href={here({ filter: "", time: "*" })}>Drop the filter and the time range</a>, or
  <a href={project.link("setup")}>send some events</a>.
</Empty>
