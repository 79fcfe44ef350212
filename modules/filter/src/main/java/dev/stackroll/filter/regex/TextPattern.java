package dev.stackroll.filter.regex;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A wildcard or a regular expression, over code points. It is a tree so that each matcher gets it
 * in its own dialect, and none is handed the user's text to interpret.
 */
public sealed interface TextPattern {
  <T> T accept(Visitor<T> visitor);

  interface Visitor<T> {
    T literal(Literal literal);

    T anyOf(AnyOf anyOf);

    T sequence(Sequence sequence);

    T choice(Choice choice);

    T repeat(Repeat repeat);
  }

  record Literal(int codePoint) implements TextPattern {
    @Override
    public <T> T accept(Visitor<T> visitor) {
      return visitor.literal(this);
    }
  }

  /** One character inside the spans, or outside all of them when negated. */
  record AnyOf(List<Span> spans, boolean negated) implements TextPattern {
    /** This matches any one character, line breaks included. */
    public static final AnyOf ANY = new AnyOf(List.of(), true);

    @Override
    public <T> T accept(Visitor<T> visitor) {
      return visitor.anyOf(this);
    }
  }

  /** With no parts, it matches the empty text. */
  record Sequence(List<TextPattern> parts) implements TextPattern {
    @Override
    public <T> T accept(Visitor<T> visitor) {
      return visitor.sequence(this);
    }
  }

  record Choice(List<TextPattern> options) implements TextPattern {
    @Override
    public <T> T accept(Visitor<T> visitor) {
      return visitor.choice(this);
    }
  }

  /** A null {@code max} means that there is no upper limit. */
  record Repeat(TextPattern inner, int min, @Nullable Integer max) implements TextPattern {
    @Override
    public <T> T accept(Visitor<T> visitor) {
      return visitor.repeat(this);
    }
  }

  /** The code points from {@code first} to {@code last}, both included. */
  record Span(int first, int last) {}
}
