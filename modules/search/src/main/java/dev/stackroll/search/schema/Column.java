package dev.stackroll.search.schema;

import dev.stackroll.model.Text;

/**
 * A field of an index.
 *
 * @param name the same in the mapping and in ES|QL
 * @param repeated whether a document may hold several values, which ES|QL's operators cannot
 *     compare
 */
public record Column(Side side, String name, Kind kind, boolean repeated) {
  /** The side of the join that a column is on: an event index, or the stack lookup index. */
  public enum Side {
    EVENT,
    STACK
  }

  public enum Kind {
    /** Text, compared whole. */
    EXACT,
    /** Text, compared whole and ignoring case. */
    CASELESS,
    /** Text, compared by its {@linkplain Words words}. */
    WORDS,
    /** The terms of {@link DataTerms}. */
    DATA,
    /** Kept to be read back, and not searchable. */
    PAYLOAD,
    /** A number that is only ever counted, so it has no search index. */
    HASH,
    LONG,
    DOUBLE,
    DATE,
    BOOLEAN
  }

  /** The sub-field in which a {@link Kind#WORDS} column's words are indexed with positions. */
  public String wordsField() {
    return name + ".words";
  }

  /** Gives the text as this column holds it. Queries normalise their values the same way. */
  public String normalise(String text) {
    return switch (kind) {
      case EXACT -> Text.truncate(text, Terms.MAX_LENGTH);
      case CASELESS -> Text.truncate(Terms.fold(text), Terms.MAX_LENGTH);
      case WORDS -> Words.of(text);
      default -> text;
    };
  }
}
