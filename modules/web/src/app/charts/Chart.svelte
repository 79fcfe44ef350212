<!-- @component Figures over time. Dragging across it makes those buckets the page's `time`. -->
<script lang="ts">
  import { untrack } from "svelte";
  import type uPlot from "uplot";
  import { compact, count, precise, type Format } from "../format/numbers";
  import type { Buckets } from "../format/times";
  import { change } from "../navigation/address.svelte";
  import { theme } from "../shell/theme.svelte";
  import Legend from "./Legend.svelte";
  import { colourOf, dataOf, draw, HEIGHT, type Plot, type Series } from "./plot";

  interface Props {
    buckets: Buckets;
    series: Series[];
    style: Plot["style"];
    format?: Format;
    /** What it shows. The first series names it by default. */
    title?: string;
    legend?: boolean;
  }

  const { buckets, series, style, format = count, title, legend = false }: Props = $props();
  let width = $state(0);
  let chart = $state.raw<uPlot>();
  let pointed = $state.raw<{ bucket: number; x: number }>();

  // New values keep the chart, and so a drag in progress. Only another shape draws it anew.
  const shape = $derived([series.length, format === count].join());

  function attach(target: HTMLElement) {
    void [shape, theme.shown];
    const drawn = untrack(() =>
      draw(target, {
        style,
        seriesCount: series.length,
        whole: format === count,
        tick: (bucket) => buckets.tick(bucket),
        axisFormat: (value) => (format === count || format === precise ? compact : format)(value),
        onPoint: (bucket, x) => (pointed = bucket === undefined ? undefined : { bucket, x }),
        onSelect: (first, last) => change({ time: buckets.range(first, last) }),
      }),
    );
    chart = drawn;
    return () => drawn.destroy();
  }

  $effect(() => chart?.setData(dataOf(series, style === "area" ? buckets.unfinished : -1)));
  $effect(() => chart?.setSize({ width, height: HEIGHT }));
</script>

<figure>
  <div
    role="img"
    aria-label="{title ?? series[0]?.label} over time"
    style:height="{HEIGHT}px"
    bind:clientWidth={width}
    {@attach attach}
  ></div>
  {#if legend}<Legend {series} />{/if}
  {#if pointed}
    <figcaption
      class={["card small", { left: pointed.x > width / 2 }]}
      style:--pointed="{pointed.x}px"
    >
      <span class="muted">
        {buckets.label(pointed.bucket)}{pointed.bucket === buckets.unfinished ? ", so far" : ""}
      </span>
      {#each series as { label, values, before }, index (index)}
        <span class="line">
          {#if series.length > 1}<span style:color="var(--{colourOf(index)})">●</span>{/if}
          <span class="clipped">{label}</span>
          <strong>{format(values[pointed.bucket])}</strong>
          {#if before}<span class="muted">before {format(before[pointed.bucket])}</span>{/if}
        </span>
      {/each}
    </figcaption>
  {/if}
</figure>

<style>
  figure {
    position: relative;
    margin-bottom: 0.4rem;
  }

  div {
    overflow: hidden;
  }

  div :global(.u-over) {
    cursor: crosshair;
  }

  div :global(.u-select) {
    border-inline: 1px solid var(--chart);
    background: var(--chart-wash);
  }

  div :global(.u-cursor-x) {
    border-color: var(--control-line);
  }

  figcaption {
    position: absolute;
    top: 0;
    left: var(--pointed);
    z-index: 1;
    display: grid;
    padding: 0.35rem 0.6rem;
    box-shadow: var(--shadow);
    white-space: nowrap;
    pointer-events: none;
    translate: 0.8rem;
  }

  .line {
    display: flex;
    gap: 0.3rem;
  }

  .clipped {
    max-width: min(16rem, 25vw);
  }

  .left {
    translate: calc(-100% - 0.8rem);
  }

  /* There is no room beside the pointer, so it goes to the far edge. */
  @media (max-width: 760px) {
    figcaption,
    .left {
      inset-inline: auto 0;
      white-space: normal;
      translate: none;
    }

    .left {
      inset-inline: 0 auto;
    }
  }
</style>
