<script lang="ts">
  import { read } from "../api/reads";
  import { counted } from "../format/numbers";
  import { openProject } from "../shell/project";

  const project = openProject();
  const realtime = read(
    "traffic",
    "/api/v2/projects/{project}/analytics/realtime",
    () => ({ path: project.path, query: { limit: 1 } }),
    // Visitors leave without an event, so no push tells of it.
    { again: () => 30_000 },
  );
  const visitors = $derived(realtime.error ? undefined : realtime.data?.totals.visitors);
</script>

{#if visitors != null}
  <span
    class={["badge", { good: visitors > 0 }]}
    title="In the last five minutes, whatever the filter"
  >
    {counted(visitors, "visitor")} now
  </span>
{/if}
