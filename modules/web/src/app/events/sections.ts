import type { Schema } from "../api/types";

type Fields = Record<string, unknown>;
type Section = [title: string, fields: Fields];

/** Keys of an event's data that have a place of their own on the page. */
const PLACED = ["@error", "@simple_error", "@version", "@level", "@trace"];
/** The parts of a request that have names of their own, and so get a section each. */
const REQUEST_PARTS = ["query_string", "headers", "cookies"];
const TITLES: Record<string, string> = {
  "@user": "User",
  "@user_description": "What the user said",
  "@request": "Request",
  "@location": "Place",
  "@environment": "Machine",
  "@submission_client": "Sent by",
};

export function isGiven(value: unknown): boolean {
  return typeof value === "object" ? Object.keys(value ?? {}).length > 0 : (value ?? "") !== "";
}

/**
 * The fields that have a value. An event's data is whatever a client sent, so something else may
 * stand in an object's place, and is then given the name `otherwise`.
 */
export function fieldsOf(value: unknown, otherwise = "value"): Fields {
  const fields = isObject(value) ? value : { [otherwise]: value };
  return Object.fromEntries(Object.entries(fields).filter(([, each]) => isGiven(each)));
}

function isObject(value: unknown): value is Fields {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

/** The rest of the event's data, under titles. */
export function sectionsOf({ data }: Pick<Schema["Event"], "data">): Section[] {
  const own = Object.entries(data).filter(
    ([key, value]) =>
      !PLACED.includes(key) &&
      !Object.hasOwn(TITLES, key) &&
      !(key === "breadcrumbs" && (Array.isArray(value) || !isGiven(value))) &&
      !(key === "contexts" && isObject(value)),
  );
  const contexts = Object.entries(isObject(data.contexts) ? data.contexts : {});
  const sections: Section[] = [
    ...Object.entries(TITLES).flatMap(([key, title]): Section[] => [
      [title, labelled(data[key])],
      ...(key === "@request" ? partsOf(data[key]) : []),
    ]),
    ["Data", Object.fromEntries(own)],
    ...contexts.map(([name, each]): Section => [asWords(name), fieldsOf(each)]),
  ];
  return sections.filter(([, fields]) => isGiven(fields));
}

/** The versions of the libraries that were loaded, which Exceptionless clients send with an error. */
export function modulesOf({ data }: Schema["Event"]): Fields {
  const { modules } = fieldsOf(data["@error"] ?? data["@simple_error"]);
  const named = [modules].flat().map((each) => fieldsOf(each));
  return Object.fromEntries(
    named.flatMap(({ name, version }) => (name ? [[name, version ?? null]] : [])),
  );
}

function partsOf(request: unknown): Section[] {
  return REQUEST_PARTS.map((part) => [asWords(part), joined(fieldsOf(request)[part])]);
}

/** A header or a parameter may have several values, or none. */
function joined(part: unknown): Fields {
  const asLine = (value: unknown) =>
    Array.isArray(value) && !value.some(isObject) ? value.join(", ") : value;
  return Object.fromEntries(
    Object.entries(part ?? {}).map(([name, value]) => [name, asLine(value)]),
  );
}

/** Lifts what the server derived, such as `data.@browser`, and spells the format's keys as words. */
function labelled(part: unknown): Fields {
  const { data, ...fields } = fieldsOf(part);
  const extra = Object.entries(fieldsOf(data));
  const standard = [
    ...Object.entries(fields).filter(([key]) => !REQUEST_PARTS.includes(key)),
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
