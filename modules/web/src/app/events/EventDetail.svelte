<script lang="ts">
  import { read } from "../api/reads";
  import type { Schema } from "../api/types";
  import { term } from "../filters/terms";
  import { counted } from "../format/numbers";
  import { exactTime } from "../format/times";
  import { openProject } from "../shell/project";
  import Facts from "../ui/Facts.svelte";
  import Loaded from "../ui/Loaded.svelte";
  import Breadcrumbs from "./Breadcrumbs.svelte";
  import { breadcrumbsOf } from "./breadcrumbs";
  import { isGiven, modulesOf, sectionsOf } from "./sections";
  import Trace from "./Trace.svelte";

  const { event }: { event: Schema["Event"] } = $props();
  /** An event's message is cut shorter than its error's, so only their openings can be compared. */
  const COMPARED_LENGTH = 1_000;
  const project = openProject();
  const hasError = $derived("@error" in event.data || "@simple_error" in event.data);
  const trace = read("studies", "/api/v2/events/{id}/trace", () =>
    hasError ? { path: { id: event.id } } : undefined,
  );
  const breadcrumbs = $derived(breadcrumbsOf(event, project.zone));
  const modules = $derived(modulesOf(event));

  const opening = (message?: string) => message?.trim().slice(0, COMPARED_LENGTH);
  const isInTrace = $derived(
    trace.data?.errors.some(({ message }) => opening(message) === opening(event.message)),
  );

  const tags = $derived([
    ...Object.entries({
      release: event.release,
      environment: event.environment,
      level: event.data["@level"],
      handled: event.handled,
    })
      .filter(([, value]) => value !== undefined)
      .map(([field, value]) => ({
        label: `${field}:${value}`,
        filter: term(field, String(value)),
      })),
    ...(event.tags ?? []).map((tag) => ({ label: tag, filter: term("tag", tag) })),
  ]);
</script>

<div class="column">
  {#if event.count > 1}
    <p class="notice">This event stands for {counted(event.count, "occurrence")}.</p>
  {/if}
  {#if tags.length > 0}
    <ul class="row" aria-label="Tags">
      {#each tags as { label, filter } (filter)}
        <li><a class="badge breaks" href={project.link("events", { filter })}>{label}</a></li>
      {/each}
    </ul>
  {/if}
  {#each event.notes ?? [] as note, index (index)}<p class="notice warn">{note}</p>{/each}

  {#if hasError}
    <Loaded read={trace} lines={5}>
      {#snippet children({ errors })}<Trace {errors} />{/snippet}
    </Loaded>
  {/if}
  {#if event.message && !isInTrace && !trace.isLoading}
    <pre>{event.message}</pre>
  {/if}

  {#if breadcrumbs.length > 0}
    <h3>Breadcrumbs</h3>
    <Breadcrumbs {breadcrumbs} />
  {/if}
  {#each sectionsOf(event) as [title, facts], index (index)}
    <h3 class="breaks">{title}</h3>
    <Facts {facts} />
  {/each}
  <h3>Event</h3>
  <Facts
    facts={{
      Id: event.id,
      Type: event.type,
      Source: event.source,
      Reference: event.reference_id,
      Value: event.value,
      Location: event.geo,
      Received: exactTime(event.created_utc, project.zone),
    }}
  />
  {#if isGiven(modules)}
    <details>
      <summary class="muted">Modules</summary>
      <Facts facts={modules} />
    </details>
  {/if}
  <details>
    <summary class="muted">As JSON</summary>
    <pre>{JSON.stringify(event, null, 2)}</pre>
  </details>
</div>

<style>
  h3 {
    margin-bottom: -0.3rem;
    padding-top: 0.85rem;
    border-top: 1px solid var(--line);
  }

  summary {
    cursor: pointer;
  }
</style>
