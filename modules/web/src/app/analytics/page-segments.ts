// A page is not a trait of a visit, so as a filter it would leave no visits and no goals.
import { term } from "../filters/terms";

const WORDS = { pageview: "Visits that viewed", $exit: "Visits that ended on" };

/** The segment of the visits that viewed a page, or that ended there. */
export function pageSegment(event: keyof typeof WORDS, page: string | null): string {
  return `sessions with ${event} where ${term("page", page)}`;
}

/** Says such a segment in plain words, and leaves any other condition as it is. */
export function inWords(condition: string): string {
  const [, event, page] =
    /^sessions with (pageview|\$exit) where page:"([^"\\]*)"$/.exec(condition) ?? [];
  return event ? `${WORDS[event as keyof typeof WORDS]} ${page}` : condition;
}
