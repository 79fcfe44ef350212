package dev.stackroll.model;

import java.util.Arrays;
import java.util.Optional;

/** Where a stack stands in triage. */
public enum StackStatus {
  OPEN,
  FIXED,
  REGRESSED,
  SNOOZED,
  IGNORED,
  /** New events for the stack are acknowledged and dropped. */
  DISCARDED;

  /** The API and both stores use this spelling. */
  public String key() {
    return Text.lower(name());
  }

  public static Optional<StackStatus> parse(String text) {
    return Arrays.stream(values()).filter(each -> each.name().equalsIgnoreCase(text)).findFirst();
  }

  /** Session starts are not problems, so their stacks never ask for attention. */
  public static StackStatus initialFor(String eventType) {
    return eventType.equals("session") ? IGNORED : OPEN;
  }
}
