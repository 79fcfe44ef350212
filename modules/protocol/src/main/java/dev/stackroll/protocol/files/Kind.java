package dev.stackroll.protocol.files;

import java.util.function.Predicate;

/** The two kinds of event that a file can hold. */
public enum Kind {
  STACKED("event"),
  TRACKED("track");

  /** Its field in a row of an import. */
  public final String field;

  Kind(String field) {
    this.field = field;
  }

  /** Only a tracked event has a name. */
  static Kind of(Predicate<String> hasField) {
    return hasField.test("name") && !hasField.test("type") && !hasField.test("message")
        ? TRACKED
        : STACKED;
  }
}
