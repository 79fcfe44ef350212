<script lang="ts">
  import { stores } from "../../api/outages.svelte";
  import { read } from "../../api/reads";
  import { count, duration, percent } from "../../format/numbers";
  import Figures from "../../ui/Figures.svelte";
  import Loaded from "../../ui/Loaded.svelte";
  import Panel from "../../ui/Panel.svelte";
  import DeadLetters from "./DeadLetters.svelte";

  /** Many flush intervals, at any usual setting. */
  const BEHIND_SECONDS = 60;

  const pipeline = read("settings", "/api/v2/admin/pipeline", () => ({}), { again: () => 3_000 });
  const behind = $derived(
    pipeline.data &&
      (pipeline.data.backlog_age_seconds > BEHIND_SECONDS || pipeline.data.retained_rows > 0),
  );
</script>

<Panel
  title="Pipeline"
  about="Accepted events wait in the backlog until they are in every total."
  flush
>
  {#snippet controls()}
    {#each stores.outages as { store } (store)}
      <span class="badge bad">{store} does not answer</span>
    {/each}
    {#if pipeline.data && !pipeline.error && stores.outages.length === 0}
      <span class={["badge", behind ? "bad" : "good"]}>{behind ? "Behind" : "Keeping up"}</span>
    {/if}
  {/snippet}
  <Loaded read={pipeline}>
    {#snippet children(now)}
      <Figures
        figures={[
          {
            label: "Backlog",
            value: count(now.backlog_events),
            note: `${percent(now.backlog_bytes / now.backlog_limit_bytes)} of its limit`,
          },
          { label: "Oldest waiting", value: duration(now.backlog_age_seconds) },
          { label: "Retained rows", value: count(now.retained_rows), note: "after a failed flush" },
          { label: "Dead letters", value: count(now.dead_letters) },
          { label: "Accepted", value: count(now.events_accepted), note: "since the start" },
          { label: "Failed flushes", value: count(now.flush_failures), note: "since the start" },
        ]}
      />
    {/snippet}
  </Loaded>
</Panel>
<DeadLetters />
