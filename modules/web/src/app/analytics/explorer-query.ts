import type { Schema } from "../api/types";

type Query = Schema["AnalyticsQuery"];

export interface QueryField {
  /** The same in the address and in the query. */
  name: keyof Query;
  label: string;
  /** A list is written one to a line, since a formula holds commas. */
  kind: "text" | "number" | "list" | "flag";
  hint?: string;
  options?: string[];
}

export const DEFAULT_METRICS = ["visitors", "pageviews"];

export const MAIN_FIELDS: QueryField[] = [
  {
    name: "metrics",
    label: "Metrics",
    kind: "list",
    hint: "One to a line, such as sum:amount@purchase",
  },
  { name: "group_by", label: "Group by", kind: "list", hint: "One to a line, such as country" },
  { name: "event", label: "Event", kind: "text", hint: "What a metric reads; pageview by default" },
  { name: "interval", label: "Interval", kind: "text", hint: "Such as hour, day, week or 15m" },
];

export const FURTHER_FIELDS: QueryField[] = [
  { name: "segments", label: "Segments", kind: "list", hint: "Such as visitors with purchase" },
  { name: "having", label: "Having", kind: "list", hint: "Such as visitors>10" },
  { name: "order_by", label: "Order by", kind: "list", hint: "Such as -visitors" },
  { name: "compare", label: "Compare with", kind: "text", hint: "previous-period, or any time" },
  { name: "time_zone", label: "Time zone", kind: "text", hint: "The project's by default" },
  { name: "limit_per_bucket", label: "Rows in each bucket", kind: "number" },
  {
    name: "fill",
    label: "Fill empty buckets",
    kind: "text",
    options: ["zero", "none", "previous", "linear"],
  },
  { name: "source", label: "Read from", kind: "text", options: ["auto", "rollups", "raw"] },
  { name: "omit_missing", label: "Leave out missing dimensions", kind: "flag" },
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
