<script lang="ts">
  import type { Schema } from "../../api/types";
  import { link } from "../../navigation/address.svelte";
  import Panel from "../../ui/Panel.svelte";
  import Listing from "../Listing.svelte";

  const { projects }: { projects: Schema["Project"][] } = $props();
</script>

<Panel title="Projects" flush>
  {#snippet controls()}<a class="button" href={link("projects/new")}>New project</a>{/snippet}
  <Listing
    items={projects}
    empty="No projects yet"
    describe={({ id, name, time_zone }) => ({ key: id, name, about: `Id ${id} · ${time_zone}` })}
  >
    {#snippet controls({ id })}
      <a class="button quiet" href={link(`projects/${id}/start`)}>Open</a>
      <a class="button quiet" href={link(`projects/${id}/settings`)}>Settings</a>
    {/snippet}
  </Listing>
</Panel>
