package dev.stackroll.search.field;

import dev.stackroll.filter.Match;
import dev.stackroll.filter.TextPattern;
import dev.stackroll.search.condition.Check;
import dev.stackroll.search.condition.Condition;
import dev.stackroll.search.condition.LuceneRegex;
import dev.stackroll.search.schema.Column;
import dev.stackroll.search.schema.Words;

/** A term on a text column, compared whole or by words as the column's kind says. */
record TextMatch(Column column, Place place) implements Match.Visitor<Condition> {
  @Override
  public Condition value(Match.Value value) {
    String text = column.normalise(value.text());
    if (!byWords()) {
      return Condition.is(column, text);
    }
    return text.isEmpty() ? Condition.never() : new Condition.Test(column, new Check.Phrase(text));
  }

  @Override
  public Condition wildcard(Match.Wildcard wildcard) {
    TextPattern pattern = wildcard.pattern();
    return byWords() && isOneWord(pattern)
        ? new Condition.Test(column, new Check.WordLike(LuceneRegex.withinWord(pattern, column)))
        : like(pattern);
  }

  @Override
  public Condition regex(Match.Regex regex) {
    return like(regex.pattern());
  }

  @Override
  public Condition range(Match.Range range) {
    throw place.refuse("text, a wildcard or a regular expression, not a range");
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

  private static boolean isOneWord(TextPattern pattern) {
    if (pattern instanceof TextPattern.Sequence sequence) {
      return sequence.parts().stream().allMatch(TextMatch::isOneWord);
    }
    return !(pattern instanceof TextPattern.Literal literal)
        || (Words.isWordPart(literal.codePoint()) && !Words.standsAlone(literal.codePoint()));
  }
}
