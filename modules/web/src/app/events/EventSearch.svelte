<script lang="ts">
  import { readLinked } from "../api/reads";
  import type { Schema } from "../api/types";
  import FilterBox from "../filters/FilterBox.svelte";
  import TimePicker from "../filters/TimePicker.svelte";
  import { counted } from "../format/numbers";
  import { openProject } from "../shell/project";
  import { askedList } from "../stacks/list-address";
  import NothingMatches from "../stacks/NothingMatches.svelte";
  import SortableHeader from "../stacks/SortableHeader.svelte";
  import { originOf } from "../stacks/summaries";
  import Ago from "../ui/Ago.svelte";
  import CursorPager from "../ui/CursorPager.svelte";
  import Heading from "../ui/Heading.svelte";
  import Loaded from "../ui/Loaded.svelte";
  import SavedViews from "../views/SavedViews.svelte";

  const DEFAULTS = { filter: "", time: "14d", sort: "-date" };
  const project = openProject();
  const asked = $derived(askedList(DEFAULTS));

  const found = readLinked("stacks", "/api/v2/projects/{project}/events", () => ({
    path: project.path,
    query: { ...asked.page, mode: "summary" as const, include: "total" as const },
  }));
  const total = $derived(found.data?.total);
</script>

<Heading title="Events"><TimePicker value={asked.time} allTime /></Heading>
<SavedViews page="events" defaults={DEFAULTS}>
  <FilterBox
    value={asked.filter}
    fields="events"
    example="message:timeout browser:firefox"
    error={found.error}
    warning={found.data?.warning}
  />
</SavedViews>

<div class="card">
  <Loaded read={found} lines={10} filtered>
    {#snippet children({ body })}
      {#if body.length === 0}
        <NothingMatches noun="event" list={found} {...asked.selection} />
      {:else}
        <table class="fixed" aria-label="Events">
          <thead>
            <tr>
              <th>Event</th>
              <th class="user wide-only">User</th>
              <th class="release not-on-phone">Release</th>
              <SortableHeader
                column={{ label: "When", width: "7.2rem", sort: "date", class: "number" }}
                sort={asked.sort}
              />
            </tr>
          </thead>
          <tbody>
            {#each body as Schema["EventSummary"][] as { id, stack_id, type, date, version, count, data } (id)}
              <tr>
                <td>
                  <a
                    class="title clipped"
                    href={project.link(`stacks/${stack_id}`, { event: id, time: asked.time })}
                  >
                    {data.Message || data.Source || type}
                  </a>
                  <span class="clipped muted small">
                    <span class={["badge", { bad: type === "error" }]}>{type}</span>
                    {#if count > 1}<span class="badge warn">{counted(count, "time")}</span>{/if}
                    {originOf(data, [data.Message || data.Source, type])}
                  </span>
                </td>
                <td class="wide-only"><span class="clipped muted">{data.Identity ?? ""}</span></td>
                <td class="not-on-phone"><span class="clipped muted">{version}</span></td>
                <td class="number muted"><Ago time={date} /></td>
              </tr>
            {/each}
          </tbody>
        </table>
      {/if}
    {/snippet}
  </Loaded>
</div>
<CursorPager list={found} note={total === undefined ? "" : counted(total, "event")} />

<style>
  .user {
    width: 15rem;
  }

  .release {
    width: 7rem;
  }
</style>
