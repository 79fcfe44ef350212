import type { Schema } from "../api/types";

type Fields = Record<string, unknown>;

/** Keys of an event's data that have a place of their own on the page. */
const PLACED = ["@error", "@simple_error", "@version", "@level", "@trace"];
const TITLES: Record<string, string> = {
  "@user": "User",
  "@user_description": "What the user said",
  "@request": "Request",
  "@location": "Place",
  "@environment": "Machine",
  "@submission_client": "Sent by",
};

/** An event's data is whatever a client sent, so no shape is taken for granted. */
export function fieldsOf(value: unknown): Fields {
  return typeof value === "object" && value !== null ? (value as Fields) : {};
}

export function breadcrumbsOf(event: Schema["Event"]): Fields[] {
  const { breadcrumbs, "@trace": trace } = event.data;
  return [breadcrumbs, trace]
    .flatMap((list) => (Array.isArray(list) ? list : []))
    .map((crumb) => (typeof crumb === "object" ? fieldsOf(crumb) : { message: crumb }));
}

/** The rest of the event's data, under titles. */
export function sectionsOf({ data }: Schema["Event"]): [string, Fields][] {
  const known = Object.entries(TITLES).map(([key, title]): [string, Fields] => [
    title,
    labelled(data[key]),
  ]);
  const own = Object.entries(data).filter(
    ([key, value]) =>
      !PLACED.includes(key) &&
      !Object.hasOwn(TITLES, key) &&
      !(key === "breadcrumbs" && Array.isArray(value)),
  );
  known.push(["Data", Object.fromEntries(own)]);
  return known.filter(([, fields]) => Object.keys(fields).length > 0);
}

/** Lifts what the server derived, such as `data.@browser`, and spells the format's keys as words. */
function labelled(part: unknown): Fields {
  const { data, ...fields } = fieldsOf(part);
  const extra = Object.entries(fieldsOf(data));
  const standard = [
    ...Object.entries(fields),
    ...extra.filter(([key]) => key.startsWith("@") && !key.endsWith("_major_version")),
  ];
  const own = extra.filter(([key]) => !key.startsWith("@"));
  return Object.fromEntries([
    ...standard.map(([key, value]) => [asWords(key), value]),
    ...own.map(([key, value]) => [`data.${key}`, value]),
  ]);
}

function asWords(key: string): string {
  return key
    .replace(/^@/, "")
    .replace("o_s_", "os_")
    .replace("level1", "region")
    .replace("level2", "district")
    .replaceAll("_", " ")
    .replace(/\b(os|ip|http)\b/g, (initials) => initials.toUpperCase())
    .replace(/^./, (first) => first.toUpperCase());
}
