package dev.stackroll.protocol.files;

import java.util.function.Predicate;

/** A file holds events that join stacks, such as errors and logs, or tracked analytics events. */
public enum Kind {
  STACKED("event"),
  TRACKED("track");

  /** An imported row holds an event of this kind under this key. */
  public final String field;

  Kind(String field) {
    this.field = field;
  }

  /** Only a tracked event has a name. */
  static Kind infer(Predicate<String> hasField) {
    return hasField.test("name") && !hasField.test("type") && !hasField.test("message")
        ? TRACKED
        : STACKED;
  }
}
