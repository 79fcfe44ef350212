package dev.stackroll.search.condition;

import static dev.stackroll.search.schema.Terms.VALUE_SEPARATOR;
import static java.util.stream.Collectors.joining;

import dev.stackroll.search.schema.Column;
import dev.stackroll.search.schema.DataTerms;
import java.util.List;

/**
 * Renders one check as an ES|QL comparison that is never null. An operator gives null for a missing
 * value, which its negation would fail too, and for several values, with only a warning. So a
 * repeated column is searched as one joined text, and any other result is given a default.
 */
record EsqlCheckWriter(Column column, EsqlConditionWriter evaluation)
    implements Check.Visitor<String> {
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
      return options.size() == 1
          ? options.get(0)
          : evaluation.column(evaluation.chain(" OR ", options));
    }
    if (values.equals(List.of(true))) {
      return "COALESCE(" + column.name() + ", false)";
    }
    return orFalse(
        values.stream().map(evaluation::bind).collect(joining(", ", column.name() + " IN (", ")")));
  }

  @Override
  public String between(Check.Between between) {
    return orFalse(
        "%1$s >= %2$s AND %1$s <= %3$s"
            .formatted(
                comparable(between),
                evaluation.bind(between.low()),
                evaluation.bind(between.high())));
  }

  @Override
  public String prefix(Check.Prefix prefix) {
    return contains(joined(SEPARATOR), SEPARATOR + prefix.text());
  }

  @Override
  public String like(Check.Like like) {
    return column.repeated()
        ? matchesBetween(SEPARATOR, like.regex(), joined(SEPARATOR))
        : orFalse(column.name() + " RLIKE " + literal(like.regex()));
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
    String terms = joined(SEPARATOR);
    String start = evaluation.bind(SEPARATOR + DataTerms.prefixOfSortable(term));
    String position = evaluation.column("LOCATE(%s, %s)".formatted(terms, start));
    // Where there is none, this starts at a separator, and sorts before every term.
    return evaluation.column(
        "SUBSTRING(%s, %s + 1, %d)"
            .formatted(terms, position, term.codePointCount(0, term.length())));
  }

  /** The separator between the spaces keeps a phrase from running into the next value. */
  private String joinedWords() {
    return joined(WORD_GAP + SEPARATOR + WORD_GAP);
  }

  /** Each value between two separators; empty if there is none. */
  private String joined(String separator) {
    String text =
        "CONCAT(%1$s, MV_CONCAT(%2$s, %1$s), %1$s)"
            .formatted(evaluation.bind(separator), column.name());
    return evaluation.column(withDefault(text, "\"\""));
  }

  private String contains(String text, String part) {
    return "LOCATE(%s, %s) > 0".formatted(text, evaluation.bind(part));
  }

  private String orFalse(String comparison) {
    return withDefault(comparison, "false");
  }

  /** Given anything but a column, COALESCE works row by row, and copies every column each time. */
  private String withDefault(String expression, String ifNull) {
    return "COALESCE(%s, %s)".formatted(evaluation.column(expression), ifNull);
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
