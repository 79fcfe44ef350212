<script lang="ts">
  import { DateTime } from "luxon";
  import { inZone } from "../format/times";
  import { openProject } from "../shell/project";
  import { fieldsOf } from "./sections";

  const { breadcrumbs }: { breadcrumbs: Record<string, unknown>[] } = $props();
  const project = openProject();

  /** Sentry's SDKs write either epoch seconds or ISO 8601. */
  function clock(stamp: unknown): string {
    const time =
      typeof stamp === "number"
        ? DateTime.fromSeconds(stamp, { zone: project.zone })
        : inZone(String(stamp), project.zone);
    return time.isValid ? time.toFormat("HH:mm:ss") : "";
  }

  const asText = (value: unknown) => (typeof value === "string" ? value : JSON.stringify(value));
</script>

<ol class="small" aria-label="Breadcrumbs">
  {#each breadcrumbs as { timestamp, category, type, level, message, data }, index (index)}
    <li>
      <span class="muted">{clock(timestamp)}</span>
      <span>
        <span class={["badge breaks", { bad: level === "error", warn: level === "warning" }]}>
          {asText(category ?? type ?? "log")}
        </span>
      </span>
      <span class="breaks">
        {asText(message)}
        <span class="muted">
          {Object.entries(fieldsOf(data))
            .map(([key, value]) => `${key}: ${asText(value)}`)
            .join(", ")}
        </span>
      </span>
    </li>
  {/each}
</ol>

<style>
  ol {
    display: grid;
    grid-template-columns: auto fit-content(30%) minmax(0, 1fr);
    gap: 0.35rem 0.7rem;
    font-variant-numeric: tabular-nums;
  }

  li {
    display: grid;
    grid-column: 1 / -1;
    grid-template-columns: subgrid;
  }
</style>
