package dev.stackroll.bench.faults;

/**
 * Names one number that the server shows.
 *
 * @param subject a stack's title, followed by the bucket if there is one; or what else is counted
 */
record Figure(Kind kind, String subject) {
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

  static final Figure TOTAL_EVENTS = new Figure(Kind.STATS, "total_events");
  static final Figure TOTAL_STACKS = new Figure(Kind.STATS, "total_stacks");
  static final Figure CHARTED_EVENTS = new Figure(Kind.STATS, "the sum of the buckets");
  static final Figure DOCUMENTS = new Figure(Kind.DOCUMENTS, "all");
}
