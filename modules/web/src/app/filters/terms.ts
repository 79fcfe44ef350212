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
  const first = terms.length > 0 && typed ? bracketed(typed) : typed;
  return [first, ...terms].join(" ").trim();
}

export function bracketed(typed: string): string {
  return closesUnopened(typed) ? typed : `(${typed})`;
}

/** Brackets around such a filter would make it valid, so it goes bare and the server refuses it. */
function closesUnopened(filter: string): boolean {
  const syntax = filter.replace(/\\./g, "").replace(/"[^"]*"|:\/[^/]*\/(?=[\s)]|$)/g, "");
  let depth = 0;
  return [...syntax].some((sign) => (depth += Number(sign === "(") - Number(sign === ")")) < 0);
}
