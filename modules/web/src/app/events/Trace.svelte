<!-- @component An error and its causes. The application's frames show; libraries' are folded. -->
<script lang="ts">
  import type { Schema } from "../api/types";
  import { counted } from "../format/numbers";
  import Facts from "../ui/Facts.svelte";
  import Frame, { type FrameData } from "./Frame.svelte";
  import Trace from "./Trace.svelte";

  const { errors }: { errors: Schema["Trace"]["errors"] } = $props();

  /** Neighbouring frames of one kind. */
  function runsOf(frames: FrameData[]): FrameData[][] {
    const starts = [...frames.keys()].filter((at) => frames[at]?.in_app !== frames[at - 1]?.in_app);
    return starts.map((start, run) => frames.slice(start, starts[run + 1]));
  }
</script>

<div class="column">
  {#each errors as error, depth (depth)}
    {const blamed = $derived(error.frames.find((frame) => frame.in_app))}
    <div class={["column error", { cause: depth > 0 }]}>
      <div>
        <h3 class="breaks">
          {#if depth > 0}<span class="muted">Caused by</span>{/if}
          {error.type ?? (error.message ? "Error" : "Call stack")}
          {#if error.code}<span class="badge">code {error.code}</span>{/if}
        </h3>
        {#if error.message}<pre>{error.message}</pre>{/if}
      </div>
      {#if error.data}<Facts facts={error.data} code />{/if}
      {#if error.frames.length > 0}
        <div class="frames">
          {#each runsOf(error.frames) as run, index (index)}
            {#snippet frames()}
              {#each run as frame, at (at)}<Frame {frame} unfolded={frame === blamed} />{/each}
            {/snippet}
            {#if run[0]?.in_app || !blamed}
              {@render frames()}
            {:else}
              <details>
                <summary class="muted small">{counted(run.length, "library frame")}</summary>
                {@render frames()}
              </details>
            {/if}
          {/each}
        </div>
      {:else if error.text}
        <pre class="muted">{error.text}</pre>
      {/if}
      {#if error.others}
        <details class="others">
          <summary class="muted small">{counted(error.others.length, "other error")}</summary>
          {#each error.others as other, index (index)}<Trace errors={other.errors} />{/each}
        </details>
      {/if}
    </div>
  {/each}
</div>

<style>
  .error {
    gap: 0.5rem;
  }

  .cause {
    padding-left: 0.8rem;
    border-left: 2px solid var(--control-line);
  }

  .frames {
    overflow: hidden;
    border: 1px solid var(--line);
    border-radius: 6px;
  }

  .frames > :global(* + *) {
    border-top: 1px solid var(--line);
  }

  details {
    background: var(--page);
  }

  .others > :global(div) {
    padding: 0.5rem 0.7rem;
  }

  summary {
    padding: 0.25rem 0.7rem;
    outline-offset: -2px;
    cursor: pointer;
  }
</style>
