<!-- @component The signed-in app: the navigation, and the page that the address names. -->
<script lang="ts">
  import { stores } from "../api/outages.svelte";
  import { read } from "../api/reads";
  import type { Schema } from "../api/types";
  import { listen, live } from "../live/socket.svelte";
  import { address, go, link } from "../navigation/address.svelte";
  import NewProject from "../settings/NewProject.svelte";
  import ServerSettings from "../settings/ServerSettings.svelte";
  import Empty from "../ui/Empty.svelte";
  import Heading from "../ui/Heading.svelte";
  import Loaded from "../ui/Loaded.svelte";
  import NotFound from "./NotFound.svelte";
  import ProjectPages from "./ProjectPages.svelte";
  import Sidebar from "./Sidebar.svelte";

  const { account }: { account: Schema["Account"] } = $props();
  const LAST_PROJECT = "stackroll.project";

  // No push tells of a new project or another role.
  const projects = read("settings", "/api/v2/projects", () => ({}), { again: () => 60_000 });
  const [area = "", id, ...rest] = $derived(address.path.split("/"));
  const withId = (wanted?: string | null) => projects.data?.find((each) => each.id === wanted);
  const named = $derived(area === "projects" ? withId(id) : undefined);
  const current = $derived(
    named ?? withId(localStorage.getItem(LAST_PROJECT)) ?? projects.data?.[0],
  );
  const atHome = $derived(area !== "settings" && (!id || (named && rest.length === 0)));

  $effect(listen);
  $effect(() => named && localStorage.setItem(LAST_PROJECT, named.id));
  $effect(() => {
    if (atHome && current) go(link(`projects/${current.id}/start`), { replace: true });
  });
</script>

<div class="shell">
  <button class="skip" onclick={() => document.querySelector("main")?.focus()}>
    Skip to the page
  </button>
  <Sidebar {account} projects={projects.data ?? []} {current} />
  <main tabindex="-1">
    <Loaded read={projects}>
      {#snippet children(all)}
        <div class="column">
          {#if area === "settings"}
            <ServerSettings {account} projects={all} section={id} />
          {:else if account.server_admin && (id === "new" || (atHome && !current))}
            <NewProject />
          {:else if named}
            <!-- The socket's greeting waits for the stores, so an outage would hold up the page. -->
            {#if !live.awaited || stores.outages.length > 0}
              {#key named.id}<ProjectPages details={named} page={rest[0]} item={rest[1]} />{/key}
            {/if}
          {:else if !atHome}
            <NotFound />
          {:else if !current}
            <Heading title="Welcome" />
            <Empty title="You are in no project yet">
              Ask a project's admin to add {account.email}.
            </Empty>
          {/if}
        </div>
      {/snippet}
    </Loaded>
  </main>
</div>

<style>
  .shell {
    display: grid;
    grid-template-columns: 13.5rem minmax(0, 1fr);
  }

  main {
    width: 100%;
    max-width: 84rem;
    margin: 0 auto;
    padding: 1.25rem 1.5rem 3rem;
    outline: 0;
  }

  .skip {
    position: absolute;
    z-index: 9;
    top: 0.5rem;
    left: 0.5rem;
  }

  .skip:not(:focus) {
    translate: 0 -5rem;
  }

  @media (max-width: 900px) {
    .shell {
      display: block;
    }

    main {
      padding: 1rem 0.75rem 3rem;
    }
  }
</style>
