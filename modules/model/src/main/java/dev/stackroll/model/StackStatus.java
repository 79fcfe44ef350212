package dev.stackroll.model;

import java.util.Optional;

/** Where a stack stands in triage. */
public enum StackStatus implements Keyed {
  OPEN,
  FIXED,
  REGRESSED,
  SNOOZED,
  IGNORED,
  /** New events for the stack are acknowledged and dropped. */
  DISCARDED;

  public static Optional<StackStatus> parse(String text) {
    return Keyed.find(values(), text);
  }

  /** Session starts are not problems, so their stacks never ask for attention. */
  public static StackStatus initialFor(String eventType) {
    return eventType.equals("session") ? IGNORED : OPEN;
  }
}
