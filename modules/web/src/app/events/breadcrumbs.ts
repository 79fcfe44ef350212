import { DateTime } from "luxon";
import type { Schema } from "../api/types";
import { inZone } from "../format/times";
import { fieldsOf, isGiven } from "./sections";

/** As epoch seconds, this would be thousands of years from now. */
const LEAST_EPOCH_MILLIS = 1e11;

export function breadcrumbsOf({ data }: Pick<Schema["Event"], "data">, zone: string) {
  return [data.breadcrumbs, data["@trace"]]
    .flatMap((list) => (Array.isArray(list) ? list : []))
    .map((sent) => fieldsOf(sent, "message"))
    .filter(isGiven)
    .map(({ timestamp, category, type, level, message, data: details, ...others }) => ({
      clock: clock(timestamp, zone),
      kind: asText(category ?? type ?? "log"),
      level: asText(level).toLowerCase(),
      message: asText(message),
      details: Object.entries({ ...others, ...fieldsOf(details, "data") })
        .map(([key, value]) => `${key}: ${asText(value)}`)
        .join(", "),
    }));
}

/** Senders write epoch seconds, epoch milliseconds or ISO 8601. */
function clock(stamp: unknown, zone: string): string {
  const time =
    typeof stamp === "number"
      ? DateTime.fromMillis(stamp < LEAST_EPOCH_MILLIS ? stamp * 1000 : stamp, { zone })
      : inZone(asText(stamp), zone);
  return time.isValid ? time.toFormat("HH:mm:ss") : "";
}

function asText(value: unknown): string {
  return typeof value === "object" ? JSON.stringify(value) : String(value ?? "");
}
