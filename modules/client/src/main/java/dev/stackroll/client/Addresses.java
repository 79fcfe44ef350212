package dev.stackroll.client;

/** The public event-bus addresses. The manual's integration pages describe their bodies. */
public final class Addresses {
  public static final String PREFIX = "stackroll.v1.";

  // These take requests, and answer them.
  public static final String SUBMIT = PREFIX + "events.submit";
  public static final String TRACK = PREFIX + "events.track";
  public static final String FLUSH = PREFIX + "flush";
  public static final String RANK_STACKS = PREFIX + "stacks.rank";
  public static final String STACK_STATS = PREFIX + "stacks.stats";
  public static final String QUERY = PREFIX + "analytics.query";
  public static final String LIST_PROJECTS = PREFIX + "projects.list";
  public static final String CREATE_PROJECT = PREFIX + "projects.create";
  public static final String ENSURE_PROJECT = PREFIX + "projects.ensure";

  // Stackroll publishes notices to these.
  public static final String STACK_CREATED = PREFIX + "stacks.created";
  public static final String STACK_REGRESSED = PREFIX + "stacks.regressed";
  public static final String STACK_CHANGED = PREFIX + "stacks.changed";
  public static final String FLUSHED = PREFIX + "flushed";

  private Addresses() {}
}
