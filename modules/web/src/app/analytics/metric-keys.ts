// Rewrites metrics and formulas, for a query that ranks groups over a whole time range.

const WINDOW = /\b(cumulative|moving_avg|lag|lead|diff|increase)\s*\(/g;

/** Each ratio or statistic, with the count that it is made from. */
const COUNTS: [string, string][] = [
  ["div\\s*\\(", "add("],
  ["(avg|min|max|stddev|variance|first|last|p[\\d.]+):", "count:"],
  ["conversion_rate:", "converted_visitors:"],
  ["bounce_rate|avg_session_duration|pageviews_per_session", "sessions"],
  ["error_free_rate", "sessions_with_errors"],
  ["exit_rate", "pageviews"],
];

export function hasWindow(metric: string): boolean {
  return withoutWindows(metric) !== metric;
}

/** A window needs buckets. A rate takes the same arguments, and ranks as the inner metric does. */
export function withoutWindows(metric: string): string {
  return metric.replace(WINDOW, "rate(");
}

/** Gives a metric that grows with its group, since the highest rates are those of tiny groups. */
export function sizeOf(metric: string): string {
  return COUNTS.reduce(
    (key, [pattern, count]) => key.replace(new RegExp(`(?<=^|[(,]\\s*)(${pattern})`, "g"), count),
    withoutWindows(metric),
  );
}
