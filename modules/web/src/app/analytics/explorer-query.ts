import type { Schema } from "../api/types";
import { count, percent, precise } from "../format/numbers";
import { HEADLINES, type Metric } from "./metrics";

type Query = Schema["AnalyticsQuery"];

export interface QueryField {
  /** The same in the address and in the query. */
  name: keyof Query;
  label: string;
  /** A list is written one to a line, since a formula holds commas. */
  kind: "text" | "number" | "list" | "flag";
  hint?: string;
  /** The only values that it takes, each with its words. The first is the default. */
  options?: Record<string, string>;
  /** Values to offer, each with the words that stand for it in the form. */
  words?: Record<string, string>;
}

export const DEFAULT_METRICS = ["visitors", "pageviews"];

/** The metrics that the form offers by name, by their keys. Any other may be typed. */
export const NAMED_METRICS = new Map<string, Metric>([
  ...Object.entries(HEADLINES),
  ["events", { label: "Events", format: count }],
  ["entrances", { label: "Entrances", format: count }],
  ["exits", { label: "Exits", format: count }],
  ["exit_rate", { label: "Exit rate", format: percent }],
]);

export function describe(metric: string): Metric {
  const format = metric.startsWith("conversion_rate:") ? percent : precise;
  return NAMED_METRICS.get(metric) ?? { label: metric, format };
}

export const MAIN_FIELDS: QueryField[] = [
  {
    name: "metrics",
    label: "Metrics",
    kind: "list",
    hint: "One to a line, such as sum:amount@purchase",
  },
  { name: "group_by", label: "Group by", kind: "list", hint: "One to a line, such as country" },
  { name: "event", label: "Event", kind: "text", hint: "What is counted; page views by default" },
  {
    name: "interval",
    label: "Over time, by",
    kind: "text",
    hint: "Such as day or 15m. It draws a chart.",
  },
];

export const FURTHER_FIELDS: QueryField[] = [
  {
    name: "segments",
    label: "Only these visitors or visits",
    kind: "list",
    hint: "Such as visitors with purchase",
  },
  {
    name: "having",
    label: "Only rows where",
    kind: "list",
    hint: "Such as visitors>10, or bounce_rate>0.5",
  },
  {
    name: "order_by",
    label: "Sort by",
    kind: "list",
    hint: "Such as -visitors, for the most first",
  },
  {
    name: "compare",
    label: "Compare with",
    kind: "text",
    hint: "Previous period, or a time such as last month",
    words: { "previous-period": "Previous period", "previous-year": "A year before" },
  },
  { name: "time_zone", label: "Time zone", kind: "text", hint: "The project's by default" },
  { name: "limit_per_bucket", label: "Most rows for each time", kind: "number" },
  {
    name: "fill",
    label: "Times with no events",
    kind: "text",
    options: {
      zero: "Show as empty",
      none: "Leave out of the table",
      previous: "Repeat the last figure",
      linear: "Estimate from both sides",
    },
  },
  {
    name: "source",
    label: "Read from",
    kind: "text",
    options: { auto: "Whatever is fastest", rollups: "Rollups only", raw: "Raw events only" },
  },
  { name: "omit_missing", label: "Leave out groups that are not set", kind: "flag" },
  { name: "only_rows_with_base_event", label: "Only rows with the event", kind: "flag" },
  { name: "omit_inapplicable_metrics", label: "Leave out metrics that do not apply", kind: "flag" },
];

export const FIELDS = [...MAIN_FIELDS, ...FURTHER_FIELDS];

/** The query that an address spells. The server checks its values. */
export function queryIn(address: URLSearchParams): Query {
  const given = FIELDS.filter(({ name }) => address.has(name)).map(({ name, kind }) => {
    const text = address.get(name);
    return [name, { text, number: Number(text), list: address.getAll(name), flag: true }[kind]];
  });
  return { metrics: DEFAULT_METRICS, ...Object.fromEntries(given) };
}
