<!-- @component A click on a goal narrows the page to the visitors who reached it. -->
<script lang="ts">
  import { csvUrl } from "../api/client";
  import { read, type Read } from "../api/reads";
  import type { Schema } from "../api/types";
  import { escaped, narrowed, quoted } from "../filters/terms";
  import { count, counted, decimal, NONE, percent } from "../format/numbers";
  import { address, here } from "../navigation/address.svelte";
  import { openProject } from "../shell/project";
  import Bars from "../ui/Bars.svelte";
  import Empty from "../ui/Empty.svelte";
  import Loaded from "../ui/Loaded.svelte";
  import Panel from "../ui/Panel.svelte";
  import { figureLines, figuresOf } from "./currencies";
  import PlanWarnings from "./PlanWarnings.svelte";
  import { askedTraffic, withCondition } from "./traffic-address";

  interface Props {
    report: Read<Schema["Report"]>;
    /** Whether the filter matches no page view, since it is on a dimension that only goals have. */
    onlyGoalsMatch?: boolean;
  }

  const { report, onlyGoalsMatch = false }: Props = $props();
  const project = openProject();
  const goals = read("settings", "/api/v2/projects/{project}/goals", () => ({
    path: project.path,
  }));
  const audience = $derived(report.data?.totals.visitors);
  const about = $derived(
    audience && report.data?.rows.length ? `Out of ${counted(audience, "visitor")}` : undefined,
  );

  /** The filter cannot be applied to such a goal, so its zeros do not mean that nobody reached it. */
  function isUnknown(values: Record<string, number | null>): boolean {
    return Boolean(audience) && values.conversion_rate === null && !values.conversions;
  }

  function reachers(id: string | null | undefined): string | undefined {
    const goal = goals.data?.find((each) => each.id === id);
    if (!goal) return undefined;
    const filter = narrowed(
      onlyGoalsMatch ? askedTraffic().filter : "",
      goal.page ? [`page:${escaped(goal.page)}`] : [],
    );
    const segment = `visitors with ${quoted(goal.event ?? "pageview")}${filter && ` where ${filter}`}`;
    return onlyGoalsMatch
      ? here({ filter: undefined, where: [], segment: [...address.all("segment"), segment] })
      : withCondition("segment", segment);
  }
</script>

<Panel title="Goals" {about} flush>
  {#snippet controls()}
    <a
      class="small"
      download
      aria-label="CSV of the goals"
      href={csvUrl(`projects/${project.id}/analytics/goals`, askedTraffic())}
    >
      CSV
    </a>
  {/snippet}
  <Loaded read={report} filtered>
    {#snippet children({ rows, plan })}
      {#if rows.length === 0}
        <Empty title="No goals yet">
          <a href={project.link("settings/goals")}>Add one</a> to count conversions, in all history too.
        </Empty>
      {:else}
        <Bars
          columns={["Goal", "Visitors", "Rate", "Times", "Value"]}
          bars={rows.map(({ dimensions, values, by_currency }) => ({
            label: dimensions.goal ?? "",
            size: values.visitors ?? 0,
            cells: isUnknown(values)
              ? Array(4).fill(NONE)
              : [
                  count(values.visitors),
                  percent(values.conversion_rate),
                  count(values.conversions),
                  figureLines(figuresOf("value", values, by_currency), decimal),
                ],
            href: onlyGoalsMatch && !values.visitors ? undefined : reachers(dimensions.goal_id),
          }))}
        />
        {#if audience && rows.some(({ values }) => values.conversion_rate === null)}
          <p class="padded small muted">
            A goal has no rate if its events lack a dimension of the filter, or it is on another
            page.
          </p>
        {/if}
        <PlanWarnings {plan} />
      {/if}
    {/snippet}
  </Loaded>
</Panel>
