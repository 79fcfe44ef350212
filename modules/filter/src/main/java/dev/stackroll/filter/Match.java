package dev.stackroll.filter;

import dev.stackroll.filter.regex.TextPattern;
import org.jspecify.annotations.Nullable;

/** What a term asks of its field. Text is still text: the field's type gives it a meaning. */
public sealed interface Match {
  <T> T accept(Visitor<T> visitor);

  interface Visitor<T> {
    T value(Value value);

    T wildcard(Wildcard wildcard);

    T regex(Regex regex);

    T range(Range range);

    T exists(Exists exists);
  }

  record Value(String text, boolean quoted) implements Match {
    @Override
    public <T> T accept(Visitor<T> visitor) {
      return visitor.value(this);
    }
  }

  /**
   * Unquoted text with an unescaped {@code *} or {@code ?}. The pattern is a flat sequence of
   * literals, {@link TextPattern.AnyOf#ANY} and unbounded repeats of it.
   */
  record Wildcard(TextPattern pattern) implements Match {
    @Override
    public <T> T accept(Visitor<T> visitor) {
      return visitor.wildcard(this);
    }
  }

  /**
   * A regular expression that must match the whole value.
   *
   * @param typed includes the slashes, since a field of paths may take {@code /cart/} for one
   */
  record Regex(TextPattern pattern, String typed) implements Match {
    @Override
    public <T> T accept(Visitor<T> visitor) {
      return visitor.regex(this);
    }
  }

  /** A null bound is an open end. Both may be open. */
  record Range(@Nullable Bound lower, @Nullable Bound upper) implements Match {
    @Override
    public <T> T accept(Visitor<T> visitor) {
      return visitor.range(this);
    }
  }

  record Exists() implements Match {
    @Override
    public <T> T accept(Visitor<T> visitor) {
      return visitor.exists(this);
    }
  }

  /** One end of a {@link Range}. */
  record Bound(String text, boolean included, int position) {}
}
