import type { Schema } from "../api/types";
import { between, inZone } from "../format/times";

type Ranges = Pick<Schema["AnalyticsResult"], "range" | "previous">;

/**
 * The compared range, cut to as much time as has passed of the present one. Undefined if nothing is
 * to be cut. Against all of yesterday, every morning would look like a slump.
 */
export function likeForLike({ range, previous }: Ranges, nowMillis: number): string | undefined {
  const [from, earlierFrom, earlierTo] = [range.from, previous?.range?.from, previous?.range?.to];
  if (!from || !earlierFrom || !earlierTo || Date.parse(range.to ?? "") <= nowMillis) return;
  const start = inZone(earlierFrom, "utc");
  // Whole minutes, so that the result is reused for a while.
  const end = start.plus({ minutes: Math.ceil((nowMillis - Date.parse(from)) / 60_000) });
  return start < end && end < inZone(earlierTo, "utc") ? between(start, end) : undefined;
}
