import uPlot from "uplot";
import "uplot/dist/uPlot.min.css";
import type { Format } from "../format/numbers";

export interface Series {
  label: string;
  /** Null leaves a gap. */
  values: (number | null)[];
  /** What it is compared with. */
  before?: (number | null)[];
}

export interface Plot {
  style: "bars" | "area";
  seriesCount: number;
  /** Whether only whole numbers are marked on the axis. */
  whole: boolean;
  tick: (bucket: number) => string;
  axisFormat: Format;
  onPoint: (bucket: number | undefined, x: number) => void;
  onSelect: ((first: number, last: number) => void) | undefined;
}

export const HEIGHT = 190;
const FONT = "11px Inter, system-ui, sans-serif";
const WHOLE_STEPS = Array.from({ length: 16 }, (_, power) =>
  [1, 2, 5].map((step) => step * 10 ** power),
).flat();

/** Gives the name of a series' colour in the theme. */
export function colourOf(index: number): string {
  return index === 0 ? "chart" : `chart-${index + 1}`;
}

/** A bucket's x is its number, so that months and the days when clocks change are equally wide. */
export function dataOf(series: Series[], unfinished: number): uPlot.AlignedData {
  return [
    [...(series[0]?.values.keys() ?? [])],
    ...series.flatMap(({ values, before }) => [
      values.map((value, bucket) => (bucket === unfinished ? null : value)),
      // A line of its own, so that a day that has only begun does not look like a slump.
      values.map((value, bucket) =>
        bucket === unfinished || bucket === unfinished - 1 ? value : null,
      ),
      before ?? values.map(() => null),
    ]),
  ];
}

/** No line reaches a point between two gaps, so it is marked even where the others are not. */
const lonePoints: uPlot.Series.Points.Filter = ({ data }, line, allMarked) => {
  if (allMarked) return null;
  const has = (bucket: number) => data[line]?.[bucket] != null;
  return [...data[0].keys()].filter((at) => has(at) && !has(at - 1) && !has(at + 1));
};

export function draw(target: HTMLElement, plot: Plot): uPlot {
  const colour = (name: string) => () => getComputedStyle(target).getPropertyValue(`--${name}`);
  const axis = { font: FONT, stroke: colour("muted"), ticks: { show: false } };
  const single = plot.seriesCount === 1;

  /** Gives the three lines that {@link dataOf} makes of one series. */
  function linesOf(index: number): uPlot.Series[] {
    const stroke = colour(colourOf(index));
    const points = { space: 60, filter: lonePoints, fill: stroke };
    return [
      plot.style === "bars"
        ? {
            paths: uPlot.paths.bars?.({ size: [0.8, 48], radius: [0.12, 0] }),
            fill: stroke,
            width: 0,
            points: { show: false },
          }
        : { stroke, fill: single ? colour("chart-wash") : undefined, width: 2, points },
      { stroke, width: 2, dash: [2, 4], points },
      {
        stroke: single ? colour("muted") : stroke,
        dash: [4, 5],
        points: { show: false, filter: lonePoints },
      },
    ];
  }

  const options: uPlot.Options = {
    width: target.clientWidth,
    height: HEIGHT,
    padding: [10, 16, 0, 0],
    legend: { show: false },
    cursor: {
      y: false,
      points: { show: plot.style === "area" ? undefined : false },
      drag: { x: plot.onSelect !== undefined, setScale: false, dist: 4 },
    },
    scales: {
      x: { time: false, range: (chart) => [-0.5, Math.max(1, chart.data[0].length) - 0.5] },
      y: { range: (_, least, most) => [Math.min(0, least * 1.04), most > 0 ? most * 1.04 : 1] },
    },
    axes: [
      {
        ...axis,
        size: 28,
        space: 84,
        incrs: [1, 2, 4, 6, 8, 12, 24, 48, 120, 240, 720, 2_400, 7_200, 24_000, 72_000],
        grid: { show: false },
        values: (_, buckets) => buckets.map(plot.tick),
      },
      {
        ...axis,
        size: 54,
        space: 26,
        ...(plot.whole && { incrs: WHOLE_STEPS }),
        grid: { stroke: colour("line"), width: 1 },
        values: (_, marks) => marks.map(plot.axisFormat),
      },
    ],
    series: [{}, ...Array.from({ length: plot.seriesCount }, (_, index) => linesOf(index)).flat()],
    hooks: {
      setCursor: [
        ({ cursor, over }) =>
          plot.onPoint(cursor.idx ?? undefined, over.offsetLeft + (cursor.left ?? 0)),
      ],
      setSelect: [
        (chart) => {
          const { left, width } = chart.select;
          chart.setSelect({ left: 0, top: 0, width: 0, height: 0 }, false);
          if (width > 0) plot.onSelect?.(chart.posToIdx(left), chart.posToIdx(left + width));
        },
      ],
    },
  };
  return new uPlot(options, [[]], target);
}
