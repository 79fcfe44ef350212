package dev.stackroll.model.bus;

/**
 * Keeps the visitors or sessions that have such an event in the range, or with {@code exclude} all
 * else.
 */
public record Segment(Unit scope, EventChoice events, boolean exclude) {
  public enum Unit {
    VISITORS,
    SESSIONS
  }
}
