package dev.stackroll.search.condition;

import static dev.stackroll.search.schema.Terms.VALUE_SEPARATOR;
import static java.util.stream.Collectors.joining;

import dev.stackroll.search.schema.Column;
import dev.stackroll.search.schema.DataTerms;
import java.util.List;

/**
 * Renders one check in ES|QL; the result is null where the column is missing. An operator on
 * several values is null too, with only a warning, so a repeated column is searched as one joined
 * text.
 */
record EsqlCheck(Column column, Evaluation evaluation) implements Check.Visitor<String> {
  private static final String SEPARATOR = String.valueOf(VALUE_SEPARATOR);
  private static final String WORD_GAP = " ";

  @Override
  public String exists(Check.Exists exists) {
    return column.name() + " IS NOT NULL";
  }

  @Override
  public String oneOf(Check.OneOf oneOf) {
    List<Object> values = oneOf.values();
    if (column.repeated()) {
      List<String> options =
          values.stream()
              .map(value -> contains(joined(SEPARATOR), SEPARATOR + value + SEPARATOR))
              .toList();
      return evaluation.column(evaluation.chain(" OR ", options));
    }
    if (values.size() == 1) {
      return column.name() + " == " + evaluation.bind(values.get(0));
    }
    return evaluation.column(
        values.stream().map(evaluation::bind).collect(joining(", ", column.name() + " IN (", ")")));
  }

  @Override
  public String between(Check.Between between) {
    return "%1$s >= %2$s AND %1$s <= %3$s"
        .formatted(
            comparable(between), evaluation.bind(between.low()), evaluation.bind(between.high()));
  }

  @Override
  public String prefix(Check.Prefix prefix) {
    return contains(joined(SEPARATOR), SEPARATOR + prefix.text());
  }

  @Override
  public String like(Check.Like like) {
    return column.repeated()
        ? matchesBetween(SEPARATOR, like.regex(), joined(SEPARATOR))
        : column.name() + " RLIKE " + literal(like.regex());
  }

  @Override
  public String phrase(Check.Phrase phrase) {
    return contains(joinedWords(), WORD_GAP + phrase.words() + WORD_GAP);
  }

  @Override
  public String wordPrefix(Check.WordPrefix wordPrefix) {
    return contains(joinedWords(), WORD_GAP + wordPrefix.text());
  }

  @Override
  public String wordLike(Check.WordLike wordLike) {
    return matchesBetween(WORD_GAP, wordLike.regex(), joinedWords());
  }

  private String comparable(Check.Between between) {
    return switch (column.kind()) {
      case DATE -> "TO_LONG(" + column.name() + ")";
      case DATA -> dataTermLike((String) between.low());
      default -> column.name();
    };
  }

  /** The one term with this term's key and type, which also has its length. */
  private String dataTermLike(String term) {
    String start = evaluation.bind(SEPARATOR + DataTerms.prefixOfSortable(term));
    String position = evaluation.column("LOCATE(%s, %s)".formatted(joined(SEPARATOR), start));
    return evaluation.column(
        "CASE(%1$s > 0, SUBSTRING(%2$s, %1$s + 1, %3$d))"
            .formatted(position, joined(SEPARATOR), term.codePointCount(0, term.length())));
  }

  /** The separator between the spaces keeps a phrase from running into the next value. */
  private String joinedWords() {
    return joined(WORD_GAP + SEPARATOR + WORD_GAP);
  }

  private String joined(String separator) {
    return evaluation.column(
        "CONCAT(%1$s, MV_CONCAT(%2$s, %1$s), %1$s)"
            .formatted(evaluation.bind(separator), column.name()));
  }

  private String contains(String text, String part) {
    return "LOCATE(%s, %s) > 0".formatted(text, evaluation.bind(part));
  }

  private static String matchesBetween(String edge, String regex, String text) {
    return text + " RLIKE " + literal(".*%1$s(%2$s)%1$s.*".formatted(edge, regex));
  }

  /** A pattern cannot be a parameter. These four characters are all that a literal must escape. */
  private static String literal(String regex) {
    return '"'
        + regex
            .replace("\\", "\\\\")
            .replace("\"", "\\\"")
            .replace("\n", "\\n")
            .replace("\r", "\\r")
        + '"';
  }
}
