<script lang="ts">
  import { Failure } from "../api/failure";
  import { read, readLinked } from "../api/reads";
  import Occurrence from "../events/Occurrence.svelte";
  import TimePicker from "../filters/TimePicker.svelte";
  import { count } from "../format/numbers";
  import StackImpact from "../impact/StackImpact.svelte";
  import { address, go, link } from "../navigation/address.svelte";
  import { openProject } from "../shell/project";
  import Empty from "../ui/Empty.svelte";
  import Figures from "../ui/Figures.svelte";
  import Heading from "../ui/Heading.svelte";
  import Loaded from "../ui/Loaded.svelte";
  import EventChart from "./EventChart.svelte";
  import StackBreakdown from "./StackBreakdown.svelte";
  import StackFacts from "./StackFacts.svelte";
  import StatusBadge from "./StatusBadge.svelte";

  import { signatureOf } from "./summaries";
  import TriageActions from "./TriageActions.svelte";

  const { id }: { id: string } = $props();
  const project = openProject();
  const time = $derived(address.get("time") ?? "14d");
  const ofStack = () => ({ path: project.path, query: { filter: `stack:${id}`, time } });

  const stored = readLinked("stacks", "/api/v2/stacks/{id}", () => ({ path: { id } }));
  const stats = read("stacks", "/api/v2/projects/{project}/stack-rollups/stats", ofStack);
  const ranked = read("stacks", "/api/v2/projects/{project}/stack-rollups", ofStack);
  const gone = $derived(stored.error instanceof Failure && stored.error.status === 404);

  $effect(() => {
    const owner = stored.data?.body.project_id;
    if (owner && owner !== project.id)
      go(link(`projects/${owner}/stacks/${id}`, {}, address.query), { replace: true });
  });
</script>

{#if !stored.data || gone}<Heading title="Stack" />{/if}
{#if gone}
  <div class="card">
    <Empty title="This stack was deleted, or never was">
      <a href={project.link("stacks")}>Go to the stacks</a>
    </Empty>
  </div>
{:else}
  <Loaded read={stored} lines={10}>
    {#snippet children({ body: stack })}
      <div class="column">
        <div>
          <Heading title={stack.title} />
          <p class="muted breaks origin">
            <StatusBadge {stack} />
            {signatureOf(stack)}
          </p>
        </div>
        <div class="row">
          {#if project.allows("member")}
            <TriageActions
              stacks={[stack]}
              ondeleted={() => go(project.link("stacks"), { replace: true })}
            />
          {/if}
          <span class="grow"></span>
          <TimePicker value={time} allTime />
        </div>

        <div class="split">
          <div class="column">
            <section class="card" aria-label="Totals">
              <Loaded read={stats} lines={7}>
                {#snippet children(totals)}
                  <Figures
                    figures={[
                      {
                        label: "Events",
                        value: count(totals.total_events),
                        note: "with no filter",
                      },
                      { label: "Users", value: count(ranked.data && (ranked.data[0]?.users ?? 0)) },
                      { label: "All-time events", value: count(stack.total_occurrences) },
                    ]}
                  />
                  <EventChart stats={totals} />
                {/snippet}
              </Loaded>
            </section>
            <Occurrence stackId={id} {time} />
          </div>
          <div class="column">
            <StackFacts {stack} />
            <StackImpact {id} {time} />
            <StackBreakdown {id} {time} by="release" title="Release" />
            <StackBreakdown {id} {time} by="browser" title="Browser" />
            <StackBreakdown {id} {time} by="page" title="Page" />
          </div>
        </div>
      </div>
    {/snippet}
  </Loaded>
{/if}

<style>
  .origin {
    margin-top: 0.3rem;
  }

  .split {
    display: grid;
    grid-template-columns: minmax(0, 1fr) 21rem;
    align-items: start;
    gap: 0.85rem;
  }

  @media (max-width: 1100px) {
    .split {
      grid-template-columns: minmax(0, 1fr);
    }
  }
</style>
