<script lang="ts">
  import type { Component } from "svelte";
  import Explorer from "../analytics/Explorer.svelte";
  import Funnel from "../analytics/Funnel.svelte";
  import Overview from "../analytics/Overview.svelte";
  import type { Schema } from "../api/types";
  import EventSearch from "../events/EventSearch.svelte";
  import ImpactRanking from "../impact/ImpactRanking.svelte";
  import ProjectSettings from "../settings/ProjectSettings.svelte";
  import Setup from "../setup/Setup.svelte";
  import Start from "../setup/Start.svelte";
  import ZoneOffer from "../setup/ZoneOffer.svelte";
  import Management from "../stacks/Management.svelte";
  import Ranking from "../stacks/Ranking.svelte";
  import StackPage from "../stacks/StackPage.svelte";
  import NotFound from "./NotFound.svelte";
  import { provideProject } from "./project";

  interface Props {
    details: Schema["Project"];
    page: string | undefined;
    item: string | undefined;
  }

  const { details, page, item }: Props = $props();
  provideProject(() => details);

  const PAGES = new Map<string, Component>([
    ["start", Start],
    ["stacks", Ranking],
    ["manage", Management],
    ["events", EventSearch],
    ["impact", ImpactRanking],
    ["analytics", Overview],
    ["funnel", Funnel],
    ["explorer", Explorer],
    ["setup", Setup],
  ]);
  const Page = $derived(page ? (PAGES.get(page) ?? NotFound) : undefined);
</script>

<ZoneOffer />
{#if page === "stacks" && item}
  {#key item}<StackPage id={item} />{/key}
{:else if page === "settings"}
  <ProjectSettings section={item} />
{:else}
  <Page />
{/if}
