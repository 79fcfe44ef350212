package dev.stackroll.bench.faults;

/**
 * Names one number that the server shows.
 *
 * @param subject a stack's title, followed by the bucket if there is one; or what else is counted
 */
record FigureName(Kind kind, String subject) {
  /** Where the number is read. */
  enum Kind {
    STACK("Stack totals"),
    HOUR("Hourly rollups"),
    DAY("Daily rollups"),
    RANKED("Ranked totals"),
    EVENTS("Raw events of each stack"),
    STATS("Stats"),
    LOOKUP("Totals in the lookup index"),
    DOCUMENTS("Documents in the event indices"),
    LIVE_VISITS("Session and page figures in live rollups"),
    REBUILT_VISITS("The same in a backfilled index"),
    RAW_VISITS("The same from raw events");

    private final String description;

    Kind(String description) {
      this.description = description;
    }

    String description() {
      return description;
    }
  }

  static final FigureName TOTAL_EVENTS = new FigureName(Kind.STATS, "total_events");
  static final FigureName TOTAL_STACKS = new FigureName(Kind.STATS, "total_stacks");
  static final FigureName CHARTED_EVENTS = new FigureName(Kind.STATS, "the sum of the buckets");
  static final FigureName DOCUMENTS = new FigureName(Kind.DOCUMENTS, "all");
}
