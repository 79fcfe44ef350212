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

    T wordPrefix(WordPrefix wordPrefix);

    T wordLike(WordLike wordLike);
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

  record Prefix(String text) implements ValueCheck {
    @Override
    public <T> T accept(Visitor<T> visitor) {
      return visitor.prefix(this);
    }
  }

  /** The whole value matches a {@link LuceneRegex}. */
  record Like(String regex) implements ValueCheck {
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

  /** One of the value's words starts with this text. */
  record WordPrefix(String text) implements ValueCheck {
    @Override
    public <T> T accept(Visitor<T> visitor) {
      return visitor.wordPrefix(this);
    }
  }

  /** One of the value's words matches a {@link LuceneRegex} that admits no space. */
  record WordLike(String regex) implements ValueCheck {
    @Override
    public <T> T accept(Visitor<T> visitor) {
      return visitor.wordLike(this);
    }
  }
}
