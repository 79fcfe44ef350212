// Writes values into the filter language, so that they stay text.

export function quoted(text: string): string {
  return `"${text.replace(/["\\]/g, "\\$&")}"`;
}

/** For a field's name, or a pattern whose `*` is a wildcard. */
export function escaped(text: string): string {
  return text.replace(/[^\p{L}\p{N}_.*$]/gu, "\\$&");
}

export function term(field: string, value: string | null): string {
  return value === null ? `_missing_:${escaped(field)}` : `${escaped(field)}:${quoted(value)}`;
}

/** All must hold. The brackets keep an OR in the typed filter from reaching the terms. */
export function narrowed(typed: string, terms: string[]): string {
  return terms.length === 0 ? typed : [typed && `(${typed})`, ...terms].join(" ").trim();
}
