package dev.stackroll.search.field;

import static dev.stackroll.search.condition.ValueCheck.Unit.ANY_WORD;

import dev.stackroll.filter.Match;
import dev.stackroll.filter.regex.TextPattern;
import dev.stackroll.search.condition.Condition;
import dev.stackroll.search.condition.LuceneRegex;
import dev.stackroll.search.condition.ValueCheck;
import dev.stackroll.search.schema.Column;
import dev.stackroll.search.schema.Words;
import java.util.List;
import java.util.Optional;

/** Binds a term on a text column, which is compared whole or by words as its kind says. */
record TextMatchBinder(Column column, TermContext context) implements Match.Visitor<Condition> {
  @Override
  public Condition value(Match.Value value) {
    String text = column.normalise(value.text());
    // A text with no words, such as the path "/", is held as the empty text.
    return byWords() && !text.isEmpty()
        ? new Condition.Test(column, new ValueCheck.Phrase(text))
        : Condition.is(column, text);
  }

  @Override
  public Condition wildcard(Match.Wildcard wildcard) {
    TextPattern pattern = wildcard.pattern();
    Optional<String> prefix = prefixOf(pattern).map(column::normalise);
    if (!byWords()) {
      return prefix.map(text -> Condition.startsWith(column, text)).orElseGet(() -> like(pattern));
    }
    if (!isOneWord(pattern)) {
      return like(pattern);
    }
    return new Condition.Test(
        column,
        prefix.isPresent()
            ? new ValueCheck.Prefix(ANY_WORD, prefix.get())
            : new ValueCheck.Like(ANY_WORD, LuceneRegex.withinWord(pattern, column)));
  }

  @Override
  public Condition regex(Match.Regex regex) {
    return like(regex.pattern());
  }

  @Override
  public Condition range(Match.Range range) {
    throw context.refuse("text, a wildcard or a regular expression, not a range");
  }

  @Override
  public Condition exists(Match.Exists exists) {
    return Condition.exists(column);
  }

  private Condition like(TextPattern pattern) {
    return Condition.like(
        column,
        byWords() ? LuceneRegex.amongWords(pattern, column) : LuceneRegex.of(pattern, column));
  }

  private boolean byWords() {
    return column.kind() == Column.Kind.WORDS;
  }

  /** Recognises {@code abc*}, the commonest wildcard, because a prefix needs no automaton. */
  static Optional<String> prefixOf(TextPattern wildcard) {
    List<TextPattern> parts =
        wildcard instanceof TextPattern.Sequence all ? all.parts() : List.of();
    if (parts.size() < 2 || !(parts.get(parts.size() - 1) instanceof TextPattern.Repeat)) {
      return Optional.empty();
    }
    StringBuilder text = new StringBuilder();
    for (TextPattern part : parts.subList(0, parts.size() - 1)) {
      if (!(part instanceof TextPattern.Literal literal)) {
        return Optional.empty();
      }
      text.appendCodePoint(literal.codePoint());
    }
    return Optional.of(text.toString());
  }

  private static boolean isOneWord(TextPattern pattern) {
    if (pattern instanceof TextPattern.Sequence sequence) {
      return sequence.parts().stream().allMatch(TextMatchBinder::isOneWord);
    }
    return !(pattern instanceof TextPattern.Literal literal)
        || (Words.isWordPart(literal.codePoint()) && !Words.standsAlone(literal.codePoint()));
  }
}
