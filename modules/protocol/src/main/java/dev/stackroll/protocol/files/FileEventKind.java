package dev.stackroll.protocol.files;

import java.util.function.Predicate;

/** A file holds events that join stacks, such as errors and logs, or tracked analytics events. */
public enum FileEventKind {
  STACKED("event"),
  TRACKED("track");

  /** An imported row holds an event of this kind under this key. */
  public final String importField;

  FileEventKind(String importField) {
    this.importField = importField;
  }

  /** Only a tracked event has a name. */
  static FileEventKind infer(Predicate<String> hasField) {
    return hasField.test("name") && !hasField.test("type") && !hasField.test("message")
        ? TRACKED
        : STACKED;
  }
}
