import type { Schema } from "../api/types";
import type { Format } from "../format/numbers";

type Values = Schema["MetricValues"];
type ByCurrency = Schema["CurrencyValues"];

/** One of a metric's figures. The currency is undefined unless it is made from money. */
export interface Figure {
  currency?: string;
  value: number | null;
}

/** The server's names for amounts whose sender gave no currency, or that were stored without it. */
const UNNAMED = new Map([
  ["none", "(no currency)"],
  ["unknown", "(unknown currency)"],
]);

/** A sum of nothing is 0 in any currency, whereas an average of nothing has no value. */
const SUM = /^((cumulative|where)\(\s*)*sum:/;

/** Gives one figure for each of the metric's currencies, or else its plain one. */
export function figuresOf(metric: string, plain?: Values, byCurrency?: ByCurrency): Figure[] {
  const amounts = byCurrency?.[metric];
  return amounts
    ? Object.entries(amounts).map(([currency, value]) => ({ currency, value }))
    : [{ value: plain?.[metric] ?? null }];
}

/** A row, the totals, or either of them in the earlier period. */
interface Figures {
  values?: Values;
  totals?: Values;
  by_currency?: ByCurrency;
  previous?: Figures;
}

function plainOf(row: Figures | undefined, metric: string): number | null {
  return (row?.values ?? row?.totals)?.[metric] ?? null;
}

/** The server leaves the amounts out where none of them names a currency. */
function amountsOf(row: Figures | undefined, metric: string): Values {
  const plain = plainOf(row, metric);
  return row?.by_currency?.[metric] ?? (plain ? { none: plain } : {});
}

/** Lists a metric's currencies in both periods. Its one entry is undefined if there are none. */
export function currenciesOf(metric: string, rows: Figures[]): (string | undefined)[] {
  const all = rows.flatMap((row) =>
    Object.keys({ ...amountsOf(row, metric), ...amountsOf(row.previous, metric) }),
  );
  return all.every((currency) => currency === "none") ? [undefined] : [...new Set(all)];
}

export function figureOf(
  row: Figures | undefined,
  metric: string,
  currency: string | undefined,
): number | null {
  const plain = plainOf(row, metric);
  if (currency === undefined) return plain;
  const amounts = amountsOf(row, metric);
  const hasFigure = [plain, ...Object.values(amounts)].some((figure) => figure !== null);
  return amounts[currency] ?? (hasFigure && SUM.test(metric) ? 0 : null);
}

export function changeOf(
  previous: { change?: Values; change_by_currency?: ByCurrency },
  metric: string,
  currency: string | undefined,
): number | null {
  const { change, change_by_currency } = previous;
  return (currency ? change_by_currency?.[metric]?.[currency] : change?.[metric]) ?? null;
}

export function withCurrency(text: string, currency: string | undefined): string {
  return currency === undefined ? text : `${text} ${UNNAMED.get(currency) ?? currency}`;
}

/** Writes each figure with its currency, on a line of its own. */
export function figureLines(figures: Figure[], format: Format): string {
  return figures.map(({ value, currency }) => withCurrency(format(value), currency)).join("\n");
}
