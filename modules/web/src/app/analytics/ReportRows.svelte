<!-- @component A report's leading rows. A click on one narrows the whole page to it. -->
<script lang="ts">
  import { csvUrl } from "../api/client";
  import { read } from "../api/reads";
  import type { Schema } from "../api/types";
  import { term } from "../filters/terms";
  import { count, signedPercent } from "../format/numbers";
  import { address, here } from "../navigation/address.svelte";
  import { openProject } from "../shell/project";
  import Bars from "../ui/Bars.svelte";
  import Empty from "../ui/Empty.svelte";
  import Loaded from "../ui/Loaded.svelte";
  import { labelOf } from "./dimensions";
  import { pageSegment } from "./page-segments";
  import type { Report } from "./panels";
  import PlanWarnings from "./PlanWarnings.svelte";
  import { comparedTraffic, withCondition } from "./traffic-address";

  type Row = Schema["Report"]["rows"][number];

  interface Props {
    report: Report;
    panelName: string;
    /** Without earlier traffic, every row would be new, so no change is shown. */
    hadTraffic: boolean;
  }

  const { report, panelName, hadTraffic }: Props = $props();
  const FEW = 8;
  const MANY = 100;
  const project = openProject();

  // The panel makes this component anew for another report.
  // svelte-ignore state_referenced_locally
  const { route, dimension, columns } = report;
  const long = $derived(address.get("more") === panelName);
  const grouping = route === "breakdown" ? { dimension } : {};
  const query = $derived({ ...comparedTraffic(), ...grouping });
  const result = read("traffic", `/api/v2/projects/{project}/analytics/${route}`, () => ({
    path: project.path,
    query: { ...query, limit: long ? MANY : FEW, totals: "omit" as const },
  }));

  const ranked = columns[0]?.metric ?? "";
  const shown = $derived.by(() => {
    const all = columns.map(({ label, metric, format }) => ({
      label,
      cellOf: (row: Row) => format(row.values[metric]),
    }));
    if (hadTraffic && result.data?.previous)
      all.splice(1, 0, { label: "Change", cellOf: changeOf });
    return all;
  });

  function changeOf({ values, previous }: Row): string {
    const change = previous?.change?.[ranked] ?? null;
    return change === null && values[ranked] ? "new" : signedPercent(change);
  }

  function narrowedTo(value: string | null): string {
    return dimension === "page"
      ? withCondition("segment", pageSegment(route === "exit-pages" ? "$exit" : "pageview", value))
      : withCondition("where", term(dimension, value));
  }
</script>

<Loaded read={result} lines={6} filtered>
  {#snippet children({ rows, total_rows, plan })}
    {#if rows.length === 0}
      <Empty title="No visits match" />
    {:else}
      <Bars
        columns={[report.label, ...shown.map(({ label }) => label)]}
        bars={rows.map((row) => ({
          label: labelOf(dimension, row.dimensions[dimension]),
          size: row.values[ranked] ?? 0,
          cells: shown.map(({ cellOf }) => cellOf(row)),
          href: narrowedTo(row.dimensions[dimension] ?? null),
        }))}
      />
      <div class="column foot">
        <PlanWarnings {plan} />
        <div class="row small">
          <span class="muted grow">{rows.length} of {count(total_rows)}</span>
          {#if total_rows > FEW}
            <a href={here({ more: long ? undefined : panelName })}>{long ? "Fewer" : "More"}</a>
          {/if}
          <a
            download
            aria-label="CSV by {report.label}"
            href={csvUrl(`projects/${project.id}/analytics/${route}`, query)}
          >
            CSV
          </a>
        </div>
      </div>
    {/if}
  {/snippet}
</Loaded>

<style>
  .foot {
    padding: 0 1rem 0.7rem 1.5rem;
  }

  .row {
    gap: 1rem;
  }
</style>
