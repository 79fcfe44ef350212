package dev.stackroll.model.query;

import java.util.List;

/**
 * A name that a filter may use.
 *
 * @param values the values that it can have, if they are a fixed set; otherwise empty
 */
public record FilterField(String name, Kind kind, List<String> values) {
  public enum Kind {
    EXACT,
    WHOLE,
    WORDS,
    NUMBER,
    DATE,
    FLAG,
    GEO,
    /** The name ends in a dot, and a key of the user's own follows it. */
    PREFIX
  }

  /** The fields of event lists and rankings, and those of the list of stored stacks. */
  public record Lists(List<FilterField> events, List<FilterField> stacks) {}

  public FilterField(String name, Kind kind) {
    this(name, kind, List.of());
  }
}
