import { DateTime, Duration, Settings } from "luxon";

Settings.defaultLocale = "en";

export function inZone(time: string, zone: string): DateTime {
  return DateTime.fromISO(time, { zone });
}

export function exactTime(time: string, zone: string): string {
  return inZone(time, zone).toFormat("d LLL yyyy, HH:mm:ss ZZZZ");
}

interface BucketRow {
  bucket?: string | null;
  previous?: { bucket?: string | null };
}

/** The buckets of a chart. */
export class Buckets {
  private readonly starts: DateTime[];
  private readonly width: Duration;
  private compared?: Buckets;

  /** `interval` is an ISO 8601 duration, or as an analytics query spells it. */
  constructor(starts: string[], interval: string, zone: string) {
    this.starts = starts.map((start) => inZone(start, zone));
    this.width = widthOf(interval);
  }

  /** One for each row of a series. The last ones may be those of a longer compared range. */
  static ofRows(rows: BucketRow[], interval: string, zone: string): Buckets {
    const of = (startOf: (row: BucketRow) => string | null | undefined) =>
      new Buckets(
        rows.flatMap((row) => startOf(row) ?? []),
        interval,
        zone,
      );
    const buckets = of((row) => row.bucket);
    buckets.compared = of((row) => row.previous?.bucket);
    return buckets;
  }

  get length(): number {
    return Math.max(this.starts.length, this.compared?.length ?? 0);
  }

  /** The number of the one that is still filling, or -1. */
  get unfinished() {
    const now = DateTime.now();
    return this.starts.findIndex((start, index) => start <= now && now < this.end(index));
  }

  /** For an axis. */
  tick(index: number): string {
    const start = this.starts[index];
    if (!start) return this.compared?.tick(index) ?? "";
    if (this.width.as("days") >= 28) return start.toFormat("LLL yyyy");
    if (this.width.as("minutes") < 1) return start.toFormat("HH:mm:ss");
    const spansDays = this.width.as("days") * this.length > 2 || this.width.as("days") >= 1;
    if (+start === +start.startOf("day")) return start.toFormat("d LLL");
    return start.toFormat(spansDays ? "d LLL HH:mm" : "HH:mm");
  }

  label(index: number): string {
    const start = this.starts[index];
    const own = start && spanLabel(start, this.end(index));
    return [own, this.compared?.label(index)].filter(Boolean).join(" vs. ");
  }

  /** The buckets from `first` to `last`, in the time language. */
  range(first: number, last: number): string {
    const own = (index: number) => Math.min(index, this.starts.length - 1);
    const end = this.end(own(last));
    return between(this.starts[own(first)] ?? end, end);
  }

  private end(index: number): DateTime {
    return this.starts[index + 1] ?? (this.starts[index] ?? DateTime.now()).plus(this.width);
  }
}

function widthOf(interval: string): Duration {
  if (interval.startsWith("P")) return Duration.fromISO(interval);
  const [, amount, unit] = /^(\d+)([mh])$/.exec(interval) ?? [];
  const name = unit ? (unit === "m" ? "minutes" : "hours") : interval;
  return Duration.fromObject({ [name]: Number(amount ?? 1) });
}

/** From a moment up to, and not including, another. */
export function between(start: DateTime, end: DateTime): string {
  return [start, end].map((time) => time.toUTC().toISO({ suppressMilliseconds: true })).join("..");
}

/** The ends of a range that {@link between} wrote. */
export function endsOf(range: string, zone: string): [DateTime, DateTime] | undefined {
  const [, from, to] = /^(\S+:\d\dZ)\.\.(\S+:\d\dZ)$/.exec(range) ?? [];
  const ends: [DateTime, DateTime] = [inZone(from ?? "", zone), inZone(to ?? "", zone)];
  return ends.every((end) => end.isValid) ? ends : undefined;
}

export function spanLabel(start: DateTime, end: DateTime): string {
  const thisYear = [start, end.minus(1)].every((time) => time.year === DateTime.now().year);
  const day = thisYear ? "d LLL" : "d LLL yyyy";
  if ([start, end].every((time) => +time === +time.startOf("day"))) {
    const last = end.minus(1);
    return start.hasSame(last, "day")
      ? start.toFormat(`ccc ${day}`)
      : `${start.toFormat(day)} – ${last.toFormat(day)}`;
  }
  const clock = start.second || end.second ? "HH:mm:ss" : "HH:mm";
  const endFormat = start.hasSame(end.minus(1), "day") ? clock : `${day} ${clock}`;
  return `${start.toFormat(`${day} ${clock}`)} – ${end.toFormat(endFormat)}`;
}
