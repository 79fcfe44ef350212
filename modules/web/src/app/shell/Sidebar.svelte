<script lang="ts">
  import { signOut } from "../accounts/viewer.svelte";
  import type { Schema } from "../api/types";
  import { live } from "../live/socket.svelte";
  import logo from "../logo.svg";
  import { address, go, link } from "../navigation/address.svelte";
  import { attempt } from "../ui/toasts.svelte";
  import KeyboardHelp from "./KeyboardHelp.svelte";
  import { OpenProject } from "./project";
  import { theme } from "./theme.svelte";

  interface Props {
    account: Schema["Account"];
    projects: Schema["Project"][];
    current: Schema["Project"] | undefined;
  }

  const { account, projects, current }: Props = $props();
  const GROUPS = {
    Errors: { stacks: "Stacks", events: "Events", impact: "Impact", manage: "Manage stacks" },
    Analytics: { analytics: "Overview", funnel: "Funnel", explorer: "Explorer" },
    Project: { setup: "Send data", settings: "Settings" },
  };

  const project = $derived(current && new OpenProject(() => current));
  const [area, , page = "start"] = $derived(address.path.split("/"));
  let unfoldedAt = $state<string>();
  const unfolded = $derived(unfoldedAt === address.path);

  function switchTo(select: HTMLSelectElement) {
    const id = select.value;
    select.value = current?.id ?? "";
    go(link(id === "new" ? "projects/new" : `projects/${id}/${page}`));
  }
</script>

<header>
  <div class="row top">
    <a class="row title grow" href={link("")}>
      <img src={logo} alt="" width="24" height="24" /> Stackroll
    </a>
    <span class={["live small", live.connected ? "good" : "warn"]} role="status">
      {live.connected ? "Live" : "Connecting"}
    </span>
    <button
      class="fold"
      aria-expanded={unfolded}
      onclick={() => (unfoldedAt = unfolded ? undefined : address.path)}
    >
      Menu
    </button>
  </div>
  <nav aria-label="Main" class={{ unfolded }}>
    {#if project}
      <select
        aria-label="Project"
        value={project.id}
        onchange={(event) => switchTo(event.currentTarget)}
      >
        {#each projects as { id, name } (id)}<option value={id}>{name}</option>{/each}
        {#if account.server_admin}<option value="new">New project…</option>{/if}
      </select>
      {#each Object.entries(GROUPS) as [group, pages] (group)}
        <p class="muted small">{group}</p>
        {#each Object.entries(pages) as [name, label] (name)}
          <a
            href={project.link(name)}
            aria-current={area === "projects" && name === page && "page"}
            onclick={() => (unfoldedAt = undefined)}
          >
            {label}
          </a>
        {/each}
      {/each}
    {/if}
    <p class="muted small clipped account" title={account.email}>{account.email}</p>
    <a
      href={link("settings")}
      aria-current={area === "settings" && "page"}
      onclick={() => (unfoldedAt = undefined)}
    >
      {account.server_admin ? "Account and server" : "Account"}
    </a>
    <KeyboardHelp />
    <button class="quiet" onclick={() => attempt(signOut)}>Sign out</button>
    <select aria-label="Theme" bind:value={theme.choice}>
      <option value="system">System theme</option>
      <option value="light">Light theme</option>
      <option value="dark">Dark theme</option>
    </select>
  </nav>
</header>

<style>
  header {
    position: sticky;
    top: 0;
    display: flex;
    flex-direction: column;
    height: 100dvh;
    padding: 0 0.75rem;
    overflow-y: auto;
    border-right: 1px solid var(--line);
    background: var(--surface);
  }

  .top {
    flex: none;
    align-content: center;
    row-gap: 0;
    height: 3.6rem;
    padding-left: 0.3rem;
  }

  .top a {
    flex: 1 0 auto;
    flex-wrap: nowrap;
    text-decoration: none;
  }

  .live {
    color: var(--tone);
    white-space: nowrap;
  }

  .live::before {
    content: "● " / "";
  }

  .fold {
    display: none;
  }

  nav {
    display: flex;
    flex: 1;
    flex-direction: column;
    gap: 1px;
    padding-bottom: 0.75rem;
  }

  nav p {
    flex: none;
    padding: 1rem 0.6rem 0.2rem;
  }

  .account {
    margin-top: auto;
  }

  nav a,
  nav > :global(button.quiet) {
    justify-content: start;
    min-height: 0;
    padding: 0.35rem 0.6rem;
    border: 0;
    border-radius: 6px;
    color: var(--text);
    font-weight: 450;
    text-decoration: none;
  }

  nav a:hover {
    background: var(--raised);
  }

  nav a[aria-current="page"] {
    background: var(--accent-wash);
    color: var(--accent);
    font-weight: 550;
  }

  select:last-child {
    margin-top: 0.4rem;
  }

  @media (max-width: 900px) {
    header {
      position: static;
      height: auto;
      border-right: 0;
      border-bottom: 1px solid var(--line);
    }

    .fold {
      display: inline-flex;
    }

    nav:not(.unfolded) {
      display: none;
    }
  }
</style>
