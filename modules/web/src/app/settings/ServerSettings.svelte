<script lang="ts">
  import type { Schema } from "../api/types";
  import Sections from "./Sections.svelte";
  import Accounts from "./server/Accounts.svelte";
  import Pipeline from "./server/Pipeline.svelte";
  import Profile from "./server/Profile.svelte";
  import Projects from "./server/Projects.svelte";
  import Tokens from "./server/Tokens.svelte";

  interface Props {
    account: Schema["Account"];
    projects: Schema["Project"][];
    section: string | undefined;
  }

  const { account, projects, section }: Props = $props();
  const OF_ADMINS = {
    projects: "Projects",
    people: "People",
    tokens: "Tokens",
    pipeline: "Pipeline",
  };
</script>

<Sections
  title={account.server_admin ? "Account and server" : "Account"}
  path="settings"
  sections={{ account: "Your account", ...(account.server_admin && OF_ADMINS) }}
  asked={section}
>
  {#snippet children(current)}
    {#if current === "projects"}
      <Projects {projects} />
    {:else if current === "people"}
      <Accounts ownId={account.id} />
    {:else if current === "tokens"}
      <Tokens {projects} />
    {:else if current === "pipeline"}
      <Pipeline />
    {:else}
      <Profile {account} />
    {/if}
  {/snippet}
</Sections>
