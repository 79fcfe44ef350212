// A list of stacks has one filter in its address. A choice of status stands for its first term.
import { bracketed } from "../filters/terms";

export const UNRESOLVED = "hidden:false";

export const STATUS_CHOICES: Record<string, string> = {
  [UNRESOLVED]: "Open or regressed",
  "status:open": "Open",
  "status:regressed": "Regressed",
  "status:fixed": "Fixed",
  "status:snoozed": "Snoozed",
  "status:ignored": "Ignored",
  "status:discarded": "Discarded",
  "": "Any status",
};

/** Whatever was typed, it can only narrow the status. */
export function withStatus(status: string, typed: string): string {
  const hasOperator = /\b(AND|OR)\b|&&|\|\|/.test(typed);
  return `${status} ${status && hasOperator ? bracketed(typed) : typed}`.trim();
}

/** Undoes `withStatus`. Any other filter is left whole, since `hidden:false a OR b` means more. */
export function splitStatus(filter: string): { status: string; typed: string } {
  const [status = ""] = filter.split(" ", 1);
  const rest = filter.slice(status.length + 1);
  const typed = [rest.slice(1, -1), rest].find((text) => withStatus(status, text) === filter);
  return Object.hasOwn(STATUS_CHOICES, status) && typed !== undefined
    ? { status, typed }
    : { status: "", typed: filter };
}

export function namesStatus(typed: string): boolean {
  return /(?<![\w.])(status|(is_)?(hidden|fixed|regressed)):/i.test(typed.replace(/"[^"]*"/g, ""));
}
