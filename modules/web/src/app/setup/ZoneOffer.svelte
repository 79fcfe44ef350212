<!-- @component Offers the browser's zone to a project that has the default one and can still change it. -->
<script lang="ts">
  import { api } from "../api/client";
  import { read } from "../api/reads";
  import { saved } from "../settings/changes";
  import { browserZone } from "../settings/ZoneField.svelte";
  import { openProject } from "../shell/project";
  import { attempt } from "../ui/toasts.svelte";

  const RULES = "/api/v2/projects/{project}/analytics/rules";
  const DEFAULT_ZONE = "UTC";

  const project = openProject();
  const params = { path: project.path };
  let zoneIsFixed = $state(false);
  const wanted = $derived(
    !zoneIsFixed &&
      project.allows("admin") &&
      project.zone === DEFAULT_ZONE &&
      browserZone !== DEFAULT_ZONE,
  );
  // Under this topic, the first event takes the offer away as it arrives. Later ones cost no read.
  const rules = read("traffic", RULES, () => (wanted ? params : undefined));
  $effect(() => {
    if (rules.data?.has_events) zoneIsFixed = true;
  });

  function accept() {
    const body = { time_zone: browserZone, expected: { time_zone: DEFAULT_ZONE } };
    return saved(api.PATCH(RULES, { params, body }), `The time zone is now ${browserZone}.`);
  }
</script>

{#if wanted && rules.data?.has_events === false}
  <div class="notice warn row">
    <p class="grow">
      This project's days begin at midnight in {DEFAULT_ZONE}, but your browser is in {browserZone}.
      Choose the time zone before you send anything, because it cannot change after the first event.
    </p>
    <button class="primary" onclick={() => attempt(accept)}>Use {browserZone}</button>
    <a class="button" href={project.link("settings/general")}>Choose another</a>
  </div>
{/if}

<style>
  p {
    flex-basis: 20rem;
  }
</style>
