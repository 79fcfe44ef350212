/** What stands for a figure that does not apply. */
export const NONE = "–";

export type Format = (value: number | null | undefined) => string;

function format(options: Intl.NumberFormatOptions): Format {
  const formatter = new Intl.NumberFormat("en", options);
  return (value) => (value == null ? NONE : formatter.format(value));
}

export const count = format({ maximumFractionDigits: 0 });
export const decimal = format({ minimumFractionDigits: 2, maximumFractionDigits: 2 });
export const precise = format({ maximumFractionDigits: 6 });
export const compact = format({ notation: "compact", maximumSignificantDigits: 3 });
export const signedPercent = format({
  style: "percent",
  maximumFractionDigits: 1,
  signDisplay: "exceptZero",
});

const roundedPercent = format({ style: "percent", minimumFractionDigits: 1 });

/** Never rounds "a few" to none, or "nearly all" to all. */
export const percent: Format = (value) => {
  if (value != null && value > 0 && value < 0.0005) return "<0.1%";
  if (value != null && value < 1 && value >= 0.9995) return ">99.9%";
  return roundedPercent(value);
};

export const duration: Format = (seconds) => {
  if (seconds == null) return NONE;
  const whole = Math.round(seconds);
  const minutes = Math.floor(whole / 60);
  if (minutes === 0) return `${whole}s`;
  return minutes < 60
    ? `${minutes}m ${whole % 60}s`
    : `${Math.floor(minutes / 60)}h ${minutes % 60}m`;
};

export function counted(number: number, noun: string): string {
  return `${count(number)} ${noun}${number === 1 ? "" : "s"}`;
}
