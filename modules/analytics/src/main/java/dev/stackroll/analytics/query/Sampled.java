package dev.stackroll.analytics.query;

/**
 * What is taken from each raw event, for a {@link Statistic} or a sum. The name is that of a value
 * or a dimension.
 */
record Sampled(Kind kind, String name) {
  static final Sampled VISITORS = new Sampled(Kind.VISITOR, "");
  static final Sampled SESSIONS = new Sampled(Kind.SESSION, "");

  /** Counted when the session started, and not when the event happened. */
  static final Sampled SESSIONS_BY_START = new Sampled(Kind.SESSION, "start");

  enum Kind {
    VALUE,
    DIMENSION,
    VISITOR,
    SESSION
  }

  /**
   * Whether the engine lists the ids of each group, where it would else make a group of each
   * sample.
   */
  boolean isId() {
    return kind == Kind.VISITOR || kind == Kind.SESSION;
  }
}
