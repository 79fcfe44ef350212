package dev.stackroll.analytics.query;

/**
 * What a scan takes from each raw event, for a {@link Statistic} or a sum.
 *
 * @param name that of the value or the dimension
 */
record Sampled(Kind kind, String name) {
  static final Sampled VISITORS = new Sampled(Kind.VISITOR, "");
  static final Sampled SESSIONS = new Sampled(Kind.SESSION, "");

  /** These count when the session started, and not when the event happened. */
  static final Sampled SESSIONS_BY_START = new Sampled(Kind.SESSION, "start");

  enum Kind {
    VALUE,
    DIMENSION,
    VISITOR,
    SESSION
  }

  /** Elasticsearch lists the ids of each group, while it makes a group of any other sample. */
  boolean isId() {
    return kind == Kind.VISITOR || kind == Kind.SESSION;
  }
}
