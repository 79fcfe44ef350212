<!-- @component Leads to the page that has something to show: stacks, traffic, or how to send either. -->
<script lang="ts">
  import { go } from "../navigation/address.svelte";
  import { openProject } from "../shell/project";
  import Loaded from "../ui/Loaded.svelte";
  import { readArrivals } from "./arrivals";

  const project = openProject();
  const { stacks, views } = readArrivals(project);

  const page = $derived.by(() => {
    if (stacks.data?.length || stacks.error) return "stacks";
    if (stacks.isFetching || views.isFetching) return undefined;
    return views.data?.totals.pageviews ? "analytics" : "setup";
  });

  $effect(() => {
    if (page) go(project.link(page), { replace: true });
  });
</script>

<Loaded read={stacks} lines={10} />
