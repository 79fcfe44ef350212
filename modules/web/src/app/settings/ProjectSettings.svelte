<script lang="ts">
  import { openProject } from "../shell/project";
  import General from "./project/General.svelte";
  import Goals from "./project/Goals.svelte";
  import Indexes from "./project/Indexes.svelte";
  import Keys from "./project/Keys.svelte";
  import Members from "./project/Members.svelte";
  import Retention from "./project/Retention.svelte";
  import Webhooks from "./project/Webhooks.svelte";
  import Sections from "./Sections.svelte";

  const { section }: { section: string | undefined } = $props();
  const project = openProject();
  const PAGES = {
    general: General,
    keys: Keys,
    people: Members,
    goals: Goals,
    alerts: Webhooks,
    retention: Retention,
    indexes: Indexes,
  };
  const OF_ALL = { goals: "Goals", indexes: "Rollup indexes" };
  const OF_ADMINS = {
    general: "General",
    keys: "Keys",
    people: "People",
    alerts: "Alerts",
    retention: "Retention",
  };
</script>

<Sections
  title="Settings of {project.details.name}"
  path="projects/{project.id}/settings"
  sections={project.allows("admin") ? { ...OF_ADMINS, ...OF_ALL } : OF_ALL}
  asked={section}
>
  {#snippet children(current)}
    {const Page = $derived(PAGES[current as keyof typeof PAGES])}
    <Page />
  {/snippet}
</Sections>
