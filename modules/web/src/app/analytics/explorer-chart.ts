import type { Schema } from "../api/types";
import { narrowed, term } from "../filters/terms";
import { labelOf } from "./dimensions";
import { hasWindow, sizeOf, withoutWindows } from "./metric-keys";

type Query = Schema["AnalyticsQuery"];
type Result = Schema["AnalyticsResult"];
type Row = Schema["AnalyticsRow"];
type Group = Row["dimensions"];

/** Each line needs a colour that can be told from the others. */
const MAX_LINES = 8;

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
  };
  const ranked = query.group_by?.length ? await ask(rankingOf(whole)) : undefined;
  const drawn = ranked?.rows.map(({ dimensions }) => dimensions) ?? [{}];
  const totalGroups = ranked?.total_rows ?? 1;
  const filter = narrowed(query.filter ?? "", totalGroups > drawn.length ? [anyOf(drawn)] : []);
  const result = await readEveryBucket({ ...whole, filter, order_by: undefined }, ask);

  const groups = drawn.map((group) => {
    const values = Object.entries(group);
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
  const metrics = [query.metrics ?? []].flat();
  const order = [query.order_by ?? []].flat().filter((key) => !/^-?bucket$/.test(key));
  return {
    ...query,
    interval: undefined,
    // The first metric gives the default order, and the others may bring groups of their own.
    metrics: [...metrics.slice(0, 1).map(sizeOf), ...metrics.map(withoutWindows)],
    order_by: order.map(withoutWindows),
    limit: MAX_LINES,
  };
}

function anyOf(groups: Group[]): string {
  const termsOf = (group: Group) => Object.entries(group).map(([name, value]) => term(name, value));
  return `(${groups.map((group) => `(${termsOf(group).join(" ")})`).join(" OR ")})`;
}

async function readEveryBucket(query: Query, ask: (query: Query) => Promise<Result>) {
  if (query.fill !== "none") return ask(query);
  const filled = await ask({ ...query, fill: "zero" });
  if (![query.metrics ?? []].flat().some(hasWindow)) return filled;

  // Filling changes what a window such as diff gives, so the filled rows only mark the gaps.
  const placeOf = (row: Row) => JSON.stringify([row.bucket, row.previous?.bucket, row.dimensions]);
  const unfilled = new Map((await ask(query)).rows.map((row) => [placeOf(row), row]));
  return { ...filled, rows: filled.rows.map((row) => unfilled.get(placeOf(row)) ?? gapAt(row)) };
}

function gapAt({ bucket, dimensions, previous }: Row): Row {
  const before = previous && { bucket: previous.bucket, values: {}, change: {} };
  return { bucket, dimensions, values: {}, previous: before };
}
