import type { Schema } from "../api/types";

const MOST = 8;

export interface Completion {
  label: string;
  hint: string;
  /** The whole filter once this is taken, and where the caret then stands. */
  text: string;
  caret: number;
}

/** The fields, or a field's values, that could finish the word at the caret. */
export function complete(text: string, caret: number, fields: Schema["Field"][]): Completion[] {
  const before = text.slice(0, caret);
  const word = /(?:^|[\s(])[-!]?(?:([\w.$]+):)?([\w.$]*)$/.exec(before);
  const quotes = before.replace(/\\./g, "").split('"').length - 1;
  if (!word || quotes % 2 === 1) return [];

  const [, fieldName, typed = ""] = word;
  const start = caret - typed.length;
  const rest = text.slice(caret).replace(fieldName ? /^\w*\s?/ : /^[\w.$]*:?/, "");
  const needle = typed.toLowerCase();
  return candidates(fieldName?.toLowerCase(), fields)
    .filter(({ label }) => label.includes(needle) && label !== needle)
    .sort((a, b) => Number(b.label.startsWith(needle)) - Number(a.label.startsWith(needle)))
    .slice(0, MOST)
    .map(({ label, hint, ending }) => ({
      label,
      hint,
      text: text.slice(0, start) + label + ending + rest,
      caret: start + label.length + ending.length,
    }));
}

function candidates(fieldName: string | undefined, fields: Schema["Field"][]) {
  if (fieldName === undefined) {
    return fields.map(({ name, kind }) =>
      kind === "prefix"
        ? { label: name, hint: "your own key", ending: "" }
        : {
            label: `${name}:`,
            hint: kind === "exact" || kind === "whole" ? "text" : kind,
            ending: "",
          },
    );
  }
  const field = fields.find(({ name }) => name === fieldName);
  const values = field?.kind === "flag" ? ["true", "false"] : (field?.values ?? []);
  return values.map((label) => ({ label, hint: "", ending: " " }));
}
