import { count, decimal, duration, percent, signedPercent, type Format } from "../format/numbers";
import type { Figure } from "../ui/Figures.svelte";

export interface Metric {
  label: string;
  format: Format;
  lowerIsBetter?: boolean;
}

export const ERROR_FREE = "error_free_rate";

export const HEADLINES = {
  visitors: { label: "Visitors", format: count },
  sessions: { label: "Visits", format: count },
  pageviews: { label: "Page views", format: count },
  pageviews_per_session: { label: "Views per visit", format: decimal },
  bounce_rate: { label: "Bounce rate", format: percent, lowerIsBetter: true },
  avg_session_duration: { label: "Visit duration", format: duration },
  [ERROR_FREE]: { label: "Error-free visits", format: percent },
} satisfies Record<string, Metric>;

export type Headline = keyof typeof HEADLINES;

/** A rate changes by points, and anything else by a share of what it was. */
export function comparison(
  { format, lowerIsBetter = false }: Metric,
  now: number | null,
  before: number | null,
): Pick<Figure, "note" | "tone"> {
  if (now === null || before === null) return {};
  if (format !== percent && before === 0) return now === 0 ? {} : { note: "from 0" };
  const change = format === percent ? now - before : (now - before) / before;
  const text = signedPercent(change).replace("%", format === percent ? " pt" : "%");
  const tone = change > 0 === lowerIsBetter ? "bad" : "good";
  return { note: `${text} from ${format(before)}`, tone: /^[+-]/.test(text) ? tone : undefined };
}
