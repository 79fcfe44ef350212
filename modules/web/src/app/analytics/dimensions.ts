const countries = new Intl.DisplayNames("en", { type: "region" });

/** A dimension's value as people say it. Missing is not empty: the second is a known absence. */
export function labelOf(dimension: string, value: string | null | undefined): string {
  if (value == null) return "(not set)";
  if (value === "") return "(none)";
  return (dimension === "country" && /^[A-Z]{2}$/.test(value) && countries.of(value)) || value;
}
