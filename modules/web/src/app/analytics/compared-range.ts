import type { Schema } from "../api/types";
import { inZone, spanLabel } from "../format/times";

/** Names the range that the server compared with, which it cuts short if the present is not over. */
export function comparedWith({
  previous,
  time_zone: zone,
}: Pick<Schema["AnalyticsResult"], "previous" | "time_zone">): string | undefined {
  const { from, to } = previous?.range ?? {};
  if (!from || !to) return;
  if (from === to) return "There is no time to compare with.";
  const minuteOf = (time: string) => inZone(time, zone).startOf("minute");
  return `Compared with ${spanLabel(minuteOf(from), minuteOf(to))}`;
}
