package dev.stackroll.analytics.query.model;

/**
 * What a scan takes from each raw event, for a {@link RawStatistic} or a sum.
 *
 * @param name that of the value or the dimension
 */
public record SampleSource(Kind kind, String name) {
  public static final SampleSource VISITORS = new SampleSource(Kind.VISITOR, "");
  public static final SampleSource SESSIONS = new SampleSource(Kind.SESSION, "");

  /** These count when the session started, and not when the event happened. */
  public static final SampleSource SESSIONS_BY_START = new SampleSource(Kind.SESSION, "start");

  /**
   * Gives a page view's session with +1 when the view becomes its exit, and -1 when it is replaced.
   */
  public static final SampleSource EXITS = new SampleSource(Kind.EXIT, "");

  public enum Kind {
    VALUE,
    DIMENSION,
    VISITOR,
    SESSION,
    EXIT
  }

  public boolean isMoney() {
    return kind == Kind.VALUE && MoneyNames.isMoney(name);
  }

  /** Elasticsearch lists the ids of each group, while it makes a group of any other sample. */
  public boolean isId() {
    return kind == Kind.VISITOR || kind == Kind.SESSION;
  }
}
