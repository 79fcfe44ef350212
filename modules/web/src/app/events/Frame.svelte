<script lang="ts" module>
  import type { Schema } from "../api/types";

  export type FrameData = Schema["Trace"]["errors"][number]["frames"][number];
</script>

<script lang="ts">
  import Facts from "../ui/Facts.svelte";

  const { frame, unfolded }: { frame: FrameData; unfolded: boolean } = $props();
  const before = $derived(frame.lines_before ?? []);
  const lines = $derived(
    frame.source_line === undefined
      ? []
      : [...before, frame.source_line, ...(frame.lines_after ?? [])],
  );
  const place = $derived([frame.file, frame.line, frame.column].filter(Boolean).join(":"));
</script>

{#snippet name()}
  <code>
    <span class={frame.in_app ? "title" : "muted"}>{frame.function ?? "(anonymous)"}</span>
    <span class="muted">{place}</span>
  </code>
{/snippet}

{#if lines.length === 0 && !frame.variables}
  <div class="name">{@render name()}</div>
{:else}
  <details open={unfolded}>
    <summary class="name">{@render name()}</summary>
    {#each lines as line, index (index)}
      <div class={["line", { failing: index === before.length }]}>
        <code class="muted number">{frame.line && frame.line + index - before.length}</code>
        <pre>{line}</pre>
      </div>
    {/each}
    {#if frame.variables}
      <div class="variables" role="group" aria-label="Local variables">
        <p class="muted small">Local variables</p>
        <Facts facts={frame.variables} code />
      </div>
    {/if}
  </details>
{/if}

<style>
  .name {
    padding: 0.35rem 0.7rem;
    outline-offset: -2px;
    word-break: break-all;
  }

  summary {
    cursor: pointer;
  }

  .line {
    display: grid;
    grid-template-columns: 3rem minmax(0, 1fr);
    gap: 1rem;
    background: var(--page);
  }

  .variables {
    padding: 0.35rem 0.7rem;
  }

  .failing {
    background: var(--bad-wash);
  }
</style>
