// Says in words what the API names a rollup's dimensions and events.

export const CUSTOM_PREFIX = "dimensions.";

export const EVENT_KINDS = new Map([
  ["pageview", "Page views"],
  ["$stack.error", "Errors"],
  ["$stack.log", "Logs"],
  ["$stack.*", "Errors and logs"],
  ["$bot", "Bots' requests"],
]);

export function dimensionInWords(name: string): string {
  if (name.startsWith(CUSTOM_PREFIX)) return `“${name.slice(CUSTOM_PREFIX.length)}”`;
  if (name === "event") return "bot's event";
  return name.replaceAll("_", " ").replace(/^(utm|os)\b/, (initials) => initials.toUpperCase());
}
