<script lang="ts">
  import { read } from "../api/reads";
  import { count, percent } from "../format/numbers";
  import { openProject } from "../shell/project";
  import Bars from "../ui/Bars.svelte";
  import Loaded from "../ui/Loaded.svelte";

  interface Props {
    id: string;
    time: string;
    by: "release" | "browser" | "page";
    title: string;
  }

  const { id, time, by, title }: Props = $props();
  const project = openProject();
  const breakdown = read("stacks", "/api/v2/stacks/{id}/breakdown", () => ({
    path: { id },
    query: { by, time, limit: 5 },
  }));
</script>

{#if breakdown.data?.total !== 0}
  <section class="card" aria-label="By {by}">
    <Loaded read={breakdown}>
      {#snippet children({ rows, total, total_rows })}
        <Bars
          columns={[title, "Events", "Share"]}
          bars={rows.map((row) => ({
            label: row.value ?? "(not set)",
            size: row.total,
            cells: [count(row.total), percent(row.total / total)],
            href: project.link("events", { time, filter: `stack:${id} ${row.filter}` }),
          }))}
        />
        {#if total_rows > rows.length}
          <p class="muted small">and {count(total_rows - rows.length)} more</p>
        {/if}
      {/snippet}
    </Loaded>
  </section>
{/if}

<style>
  section {
    padding-top: 0.6rem;
  }

  p {
    padding: 0 1.5rem 0.6rem;
  }
</style>
