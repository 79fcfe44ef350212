package dev.stackroll.model.query;

/** Keeps the visitors or sessions that have a chosen event in the range, or excludes them. */
public record Segment(Unit scope, EventChoice events, boolean exclude) {
  public enum Unit {
    VISITORS,
    SESSIONS
  }
}
