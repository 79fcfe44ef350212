<!-- @component The stacks behind the error-free rate, by the conversions that their visits lack. -->
<script lang="ts">
  import { askedTraffic } from "../analytics/traffic-address";
  import PlanWarnings from "../analytics/PlanWarnings.svelte";
  import TrafficFilter from "../analytics/TrafficFilter.svelte";
  import { csvUrl } from "../api/client";
  import { read } from "../api/reads";
  import AllTimeOffer from "../filters/AllTimeOffer.svelte";
  import TimePicker from "../filters/TimePicker.svelte";
  import { count, counted, NONE, percent } from "../format/numbers";
  import { address, change } from "../navigation/address.svelte";
  import { openProject } from "../shell/project";
  import Empty from "../ui/Empty.svelte";
  import Heading from "../ui/Heading.svelte";
  import Loaded from "../ui/Loaded.svelte";
  import SkipPager, { skipped } from "../ui/SkipPager.svelte";
  import Verdict from "./Verdict.svelte";

  const PAGE_SIZE = 25;
  const project = openProject();
  const query = $derived({ ...askedTraffic(), goal: address.get("goal") });

  const goals = read("settings", "/api/v2/projects/{project}/goals", () => ({
    path: project.path,
  }));
  const ranking = read("studies", "/api/v2/projects/{project}/analytics/impact", () => ({
    path: project.path,
    query: { ...query, limit: PAGE_SIZE, skip: skipped() },
  }));
</script>

<Heading title="Impact">
  {#if goals.data?.length}
    <select
      aria-label="Goal"
      value={query.goal ?? goals.data[0]?.id}
      onchange={(event) => change({ goal: event.currentTarget.value })}
    >
      {#each goals.data as { id, name } (id)}<option value={id}>Goal: {name}</option>{/each}
    </select>
  {/if}
  <TimePicker value={query.time} />
  <a class="button" download href={csvUrl(`projects/${project.id}/analytics/impact`, query)}>CSV</a>
</Heading>
<p class="muted">
  Each error's visits, against the others that reached the same pages. It is a correlation, and need
  not be the cause.
  {#if goals.data?.length === 0}<a href={project.link("settings/goals")}>Add a goal</a> to compare them.{/if}
</p>
<TrafficFilter error={ranking.error} />
<PlanWarnings plan={ranking.data?.plan} />

<div class="card">
  <Loaded read={ranking} lines={10} filtered>
    {#snippet children({ rows, total_rows })}
      {#if total_rows === 0}
        <Empty title="No visit met an error">
          An error counts here once it falls in a tracked visit. <AllTimeOffer time={query.time} />
        </Empty>
      {:else}
        <table class="fixed" aria-label="Stacks by impact">
          <thead>
            <tr>
              <th>Stack</th>
              <th class="number">Visits</th>
              <th class="number wide-only">Ended there</th>
              <th class="number not-on-phone">Converted</th>
              <th class="number not-on-phone">Others did</th>
              <th class="number">Missing</th>
            </tr>
          </thead>
          <tbody>
            {#each rows as { id, title, status, sessions, ended_rate, pages, conversion } (id)}
              <tr>
                <td>
                  <a
                    class="title clipped"
                    {title}
                    href={project.link(`stacks/${id}`, { time: query.time, goal: query.goal })}
                  >
                    {title}
                  </a>
                  <span class="clipped muted small">
                    <Verdict {conversion} />
                    {[status, pages[0]?.page].filter(Boolean).join(" · ")}
                  </span>
                </td>
                <td class="number">{count(sessions)}</td>
                <td class="number wide-only">{percent(ended_rate)}</td>
                <td class="number not-on-phone">{percent(conversion?.met.rate)}</td>
                <td class="number not-on-phone">{percent(conversion?.others.rate)}</td>
                <td class="number title">
                  {conversion?.verdict === "harmful" ? count(conversion.shortfall) : NONE}
                </td>
              </tr>
            {/each}
          </tbody>
        </table>
      {/if}
    {/snippet}
  </Loaded>
</div>
{#if ranking.data}
  <SkipPager list={ranking} size={PAGE_SIZE} noun="stack" />
  {#if ranking.data.events_without_session > 0}
    <p class="muted small">
      Left out: {counted(ranking.data.events_without_session, "error")} in no visit.
    </p>
  {/if}
{/if}

<style>
  th.number {
    width: min(6.5rem, 19vw);
  }
</style>
