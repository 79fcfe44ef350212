import type { Schema } from "../api/types";
import { narrowed, term } from "../filters/terms";
import { labelOf } from "./dimensions";

type Query = Schema["AnalyticsQuery"];
type Result = Schema["AnalyticsResult"];
type Row = Schema["AnalyticsRow"];

/** Each line needs a colour that can be told from the others. */
const MAX_LINES = 8;

const WINDOW = /\b(cumulative|moving_avg|lag|lead|diff|increase)\s*\(/g;

/** What the charts of a query are drawn from. */
export interface Timelines {
  interval: string;
  result: Result;
  /** The groups that are drawn, each with a row for every bucket. */
  groups: { label: string; rows: Row[] }[];
  totalGroups: number;
}

/** Reads every bucket of the query's first groups, whichever rows its table keeps. */
export async function readTimelines(
  query: Query,
  ask: (query: Query) => Promise<Result>,
): Promise<Timelines> {
  const whole: Query = {
    ...query,
    having: undefined,
    limit_per_bucket: undefined,
    only_rows_with_base_event: undefined,
    fill: query.fill === "none" ? "zero" : query.fill,
  };
  const ranked = query.group_by?.length ? await ask(rankingOf(whole)) : undefined;
  const drawn = ranked?.rows.map(({ dimensions }) => dimensions) ?? [{}];
  const totalGroups = ranked?.total_rows ?? 1;
  const filter = narrowed(query.filter ?? "", totalGroups > drawn.length ? termsFor(drawn) : []);
  const result = await ask({ ...whole, filter, order_by: undefined });

  const groups = drawn.map((dimensions) => {
    const values = Object.entries(dimensions);
    return {
      label: values.map(([name, value]) => labelOf(name, value)).join(", "),
      rows: result.rows.filter((row) =>
        values.every(([name, value]) => row.dimensions[name] === value),
      ),
    };
  });
  return {
    interval: query.interval?.toLowerCase() ?? "",
    result,
    groups: groups.filter(({ rows }) => rows.length > 0),
    totalGroups,
  };
}

/** Gives the query for the first groups over the whole range. */
function rankingOf(query: Query): Query {
  // A window needs buckets. A rate takes the same arguments, and ranks as the inner metric does.
  const withoutWindows = (keys: string | string[] = []) =>
    [keys].flat().map((key) => key.replace(WINDOW, "rate("));
  return {
    ...query,
    interval: undefined,
    metrics: withoutWindows(query.metrics),
    order_by: withoutWindows(query.order_by).filter((key) => !/^-?bucket$/.test(key)),
    limit: MAX_LINES,
  };
}

/** Gives one term for each dimension, which keeps the values that these groups have. */
function termsFor(groups: Row["dimensions"][]): string[] {
  return Object.keys(groups[0] ?? {}).map((name) => {
    const terms = new Set(groups.map((group) => term(name, group[name] ?? null)));
    return `(${[...terms].join(" OR ")})`;
  });
}
