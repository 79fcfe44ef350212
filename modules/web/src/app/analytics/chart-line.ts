import type { Schema } from "../api/types";
import type { Series } from "../charts/plot";
import { figureOf } from "./currencies";

type Row = Schema["AnalyticsRow"];

/** Gives a metric's figures in one currency, now and in the earlier period. */
export function lineOf(
  rows: Row[],
  metric: string,
  currency?: string,
): Pick<Series, "values" | "before"> {
  const figure = (row: Row | Row["previous"]) => figureOf(row, metric, currency);
  return {
    // What has not happened yet is not zero.
    values: rows.map((row) => (Date.parse(row.bucket ?? "") > Date.now() ? null : figure(row))),
    before: rows.some((row) => row.previous) ? rows.map((row) => figure(row.previous)) : undefined,
  };
}
