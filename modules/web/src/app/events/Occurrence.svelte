<!-- @component One of a stack's events, named in the address, and the steps to the others. -->
<script lang="ts">
  import { read, readLinked } from "../api/reads";
  import AllTimeOffer from "../filters/AllTimeOffer.svelte";
  import { exactTime } from "../format/times";
  import { address, dropWhenTimeChanges, go, here } from "../navigation/address.svelte";
  import { openProject } from "../shell/project";
  import Empty from "../ui/Empty.svelte";
  import Loaded from "../ui/Loaded.svelte";
  import Panel from "../ui/Panel.svelte";
  import Steps from "../ui/Steps.svelte";
  import EventDetail from "./EventDetail.svelte";

  const { stackId, time }: { stackId: string; time: string } = $props();
  const project = openProject();
  const id = $derived(address.get("event"));
  // The event on screen may lie outside another time range.
  dropWhenTimeChanges("event");

  const latest = read("stacks", "/api/v2/stacks/{id}/events", () => ({
    path: { id: stackId },
    query: { time, limit: 1, mode: "summary" as const },
  }));
  const latestId = $derived(latest.isPlaceholderData ? undefined : latest.data?.[0]?.id);
  const event = readLinked("stacks", "/api/v2/events/{id}", () =>
    id ? { path: { id } } : undefined,
  );

  // Once it is in the address, a newer event cannot take its place under the reader.
  $effect(() => {
    if (!id && latestId && !latest.isFetching) go(here({ event: latestId }), { replace: true });
  });

  function neighbour(relation: string) {
    const other = event.data?.links[relation]?.pathname.split("/").at(-1);
    return other && !event.isPlaceholderData ? here({ event: other }) : undefined;
  }
</script>

<Panel title="Occurrence" about={event.data && exactTime(event.data.body.date, project.zone)}>
  {#snippet controls()}
    {#if id && latestId && latestId !== id}
      <a class="button quiet" href={here({ event: latestId })}>Latest</a>
    {/if}
    <a class="button quiet" href={project.link("events", { time, filter: `stack:${stackId}` })}>
      All
    </a>
    <Steps
      label="Occurrences"
      names={["Older", "Newer"]}
      previous={neighbour("previous")}
      next={neighbour("next")}
    />
  {/snippet}
  {#if id}
    <Loaded read={event} lines={8}>
      {#snippet children({ body })}<EventDetail event={body} />{/snippet}
    </Loaded>
  {:else}
    <Loaded read={latest} lines={8}>
      {#snippet children(events)}
        {#if events.length === 0}
          <Empty title="No event in this time range">
            <AllTimeOffer {time} /> A stack outlives its expired events.
          </Empty>
        {/if}
      {/snippet}
    </Loaded>
  {/if}
</Panel>
