import { narrowed } from "../filters/terms";
import { address, here } from "../navigation/address.svelte";

export const TRAFFIC_DEFAULTS = { time: "30d", filter: "" };

/** The visits that the address asks about. `filter` was typed; `where` and `segment` were clicked. */
export function askedTraffic() {
  return {
    time: address.get("time") ?? TRAFFIC_DEFAULTS.time,
    filter: narrowed(address.get("filter") ?? "", address.all("where")),
    segment: address.all("segment"),
  };
}

/** The same, as the routes that take a body spell it. */
export function askedTrafficBody() {
  const { segment, ...rest } = askedTraffic();
  return { ...rest, segments: segment };
}

/** What the overview compares with, or `none`. */
export const chosenComparison = () => address.get("compare") ?? "previous-period";

/** The visits that the address asks about, and the range that the overview sets them against. */
export function comparedTraffic() {
  const compare = chosenComparison();
  return { ...askedTraffic(), compare: compare === "none" ? undefined : compare };
}

/** This page with one more condition. */
export function withCondition(kind: "where" | "segment", condition: string): string {
  return here({ [kind]: [...new Set([...address.all(kind), condition])] });
}
