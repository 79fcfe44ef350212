package dev.stackroll.search.condition;

import java.util.List;

/** What a condition asks of one value of a column. Values are text, longs, doubles or booleans. */
public sealed interface ValueCheck {
  <T> T accept(Visitor<T> visitor);

  interface Visitor<T> {
    T exists(Exists exists);

    T oneOf(OneOf oneOf);

    T between(Between between);

    T prefix(Prefix prefix);

    T like(Like like);

    T phrase(Phrase phrase);
  }

  /** What a prefix or a pattern is compared with. */
  enum Unit {
    WHOLE_VALUE,
    ANY_WORD
  }

  record Exists() implements ValueCheck {
    @Override
    public <T> T accept(Visitor<T> visitor) {
      return visitor.exists(this);
    }
  }

  record OneOf(List<Object> values) implements ValueCheck {
    @Override
    public <T> T accept(Visitor<T> visitor) {
      return visitor.oneOf(this);
    }
  }

  /** Both ends are included. */
  record Between(Object low, Object high) implements ValueCheck {
    @Override
    public <T> T accept(Visitor<T> visitor) {
      return visitor.between(this);
    }
  }

  record Prefix(Unit unit, String text) implements ValueCheck {
    @Override
    public <T> T accept(Visitor<T> visitor) {
      return visitor.prefix(this);
    }
  }

  /** The regex is a {@link LuceneRegex}. One for a word must admit no space. */
  record Like(Unit unit, String regex) implements ValueCheck {
    @Override
    public <T> T accept(Visitor<T> visitor) {
      return visitor.like(this);
    }
  }

  /** The value has these words, next to each other and in order. */
  record Phrase(String words) implements ValueCheck {
    @Override
    public <T> T accept(Visitor<T> visitor) {
      return visitor.phrase(this);
    }
  }
}
