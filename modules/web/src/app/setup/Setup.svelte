<script lang="ts">
  import { counted } from "../format/numbers";
  import { address, here } from "../navigation/address.svelte";
  import { openProject } from "../shell/project";
  import Ago from "../ui/Ago.svelte";
  import Copyable from "../ui/Copyable.svelte";
  import Heading from "../ui/Heading.svelte";
  import Loaded from "../ui/Loaded.svelte";
  import Panel from "../ui/Panel.svelte";
  import Tabs from "../ui/Tabs.svelte";
  import { readArrivals } from "./arrivals";
  import { snippetsFor } from "./snippets";

  const project = openProject();
  const { stacks, views } = readArrivals(project);

  const { key, dsn } = $derived(project.details);
  const snippets = $derived(key && dsn ? Object.entries(snippetsFor(key, dsn)) : []);
  const chosen = $derived(
    (snippets.find(([name]) => name === address.get("via")) ?? snippets[0])?.[1],
  );
</script>

<Heading title="Send data to {project.details.name}" />

<Panel title="1. Copy a snippet">
  {#if chosen}
    <Tabs
      label="Ways to send"
      tabs={snippets.map(([via, snippet]) => ({
        label: snippet.label,
        href: here({ via }),
        current: snippet === chosen,
      }))}
    />
    <p class="muted">{chosen.about}</p>
    <Copyable text={chosen.code} name="snippet" />
  {:else}
    <p class="muted">A snippet holds the project's key, which only its members and admins see.</p>
  {/if}
</Panel>

<Panel title="2. Watch it arrive">
  <div aria-live="polite">
    <Loaded read={stacks} lines={1}>
      {#snippet children([latest])}
        {const pageviews = $derived(views.data?.totals.pageviews)}
        <div class="column">
          {#if latest}
            <p class="notice good">
              Received <a href={project.link(`stacks/${latest.id}`)}>{latest.title}</a>
              <Ago time={latest.last_occurrence} />.
            </p>
          {/if}
          {#if pageviews}
            <p class="notice good">
              Counted <a href={project.link("analytics")}>{counted(pageviews, "page view")}</a> in the
              last 30 days.
            </p>
          {:else if !latest}
            <p class="notice">Waiting for the first event. It shows here by itself.</p>
          {/if}
        </div>
      {/snippet}
    </Loaded>
  </div>
</Panel>
