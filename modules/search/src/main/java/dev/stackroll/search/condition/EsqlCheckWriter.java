package dev.stackroll.search.condition;

import static dev.stackroll.search.schema.Terms.VALUE_SEPARATOR;
import static java.util.stream.Collectors.joining;

import dev.stackroll.search.schema.Column;
import dev.stackroll.search.schema.DataTerms;
import java.util.List;

/**
 * Renders one check as an ES|QL comparison that is never null. An operator gives null for a missing
 * value, so its negation would fail too. It also gives null for a column with several values, with
 * only a warning. So a repeated column is searched as one joined text, and any other result is
 * given a default.
 */
record EsqlCheckWriter(Column column, EsqlConditionWriter writer)
    implements ValueCheck.Visitor<String> {
  private static final String SEPARATOR = String.valueOf(VALUE_SEPARATOR);
  private static final String WORD_GAP = " ";

  @Override
  public String exists(ValueCheck.Exists exists) {
    return column.name() + " IS NOT NULL";
  }

  @Override
  public String oneOf(ValueCheck.OneOf oneOf) {
    List<Object> values = oneOf.values();
    if (column.repeated()) {
      List<String> options =
          values.stream()
              .map(value -> contains(joinedValues(SEPARATOR), SEPARATOR + value + SEPARATOR))
              .toList();
      return options.size() == 1
          ? options.get(0)
          : writer.computeColumn(writer.chain(" OR ", options));
    }
    if (values.equals(List.of(true))) {
      return "COALESCE(" + column.name() + ", false)";
    }
    return orFalse(
        values.stream().map(writer::bind).collect(joining(", ", column.name() + " IN (", ")")));
  }

  @Override
  public String between(ValueCheck.Between between) {
    return orFalse(
        "%1$s >= %2$s AND %1$s <= %3$s"
            .formatted(
                comparableValue(between), writer.bind(between.low()), writer.bind(between.high())));
  }

  @Override
  public String prefix(ValueCheck.Prefix prefix) {
    return prefix.unit() == ValueCheck.Unit.ANY_WORD
        ? contains(joinedWords(), WORD_GAP + prefix.text())
        : contains(joinedValues(SEPARATOR), SEPARATOR + prefix.text());
  }

  @Override
  public String like(ValueCheck.Like like) {
    if (like.unit() == ValueCheck.Unit.ANY_WORD) {
      return matchesBetween(WORD_GAP, like.regex(), joinedWords());
    }
    return column.repeated()
        ? matchesBetween(SEPARATOR, like.regex(), joinedValues(SEPARATOR))
        : orFalse(column.name() + " RLIKE " + patternLiteral(like.regex()));
  }

  @Override
  public String phrase(ValueCheck.Phrase phrase) {
    return contains(joinedWords(), WORD_GAP + phrase.words() + WORD_GAP);
  }

  private String comparableValue(ValueCheck.Between between) {
    return switch (column.kind()) {
      case DATE -> "TO_LONG(" + column.name() + ")";
      case DATA -> dataTermWithKeyOf((String) between.low());
      default -> column.name();
    };
  }

  /** Finds the row's one term with the same key and type, which also has the same length. */
  private String dataTermWithKeyOf(String term) {
    String terms = joinedValues(SEPARATOR);
    String start = writer.bind(SEPARATOR + DataTerms.prefixOfSortable(term));
    String position = writer.computeColumn("LOCATE(%s, %s)".formatted(terms, start));
    // If the row has no such term, the text starts at a separator and sorts before every term.
    return writer.computeColumn(
        "SUBSTRING(%s, %s + 1, %d)"
            .formatted(terms, position, term.codePointCount(0, term.length())));
  }

  /** The separator between the spaces keeps a phrase from running into the next value. */
  private String joinedWords() {
    return joinedValues(WORD_GAP + SEPARATOR + WORD_GAP);
  }

  /** Puts each value between two separators. A row with no value gives the empty text. */
  private String joinedValues(String separator) {
    String text =
        "CONCAT(%1$s, MV_CONCAT(%2$s, %1$s), %1$s)"
            .formatted(writer.bind(separator), column.name());
    return writer.computeColumn(withDefault(text, "\"\""));
  }

  private String contains(String text, String part) {
    return "LOCATE(%s, %s) > 0".formatted(text, writer.bind(part));
  }

  private String orFalse(String comparison) {
    return withDefault(comparison, "false");
  }

  /** Given anything but a column, COALESCE works row by row, and copies every column each time. */
  private String withDefault(String expression, String ifNull) {
    return "COALESCE(%s, %s)".formatted(writer.computeColumn(expression), ifNull);
  }

  private static String matchesBetween(String separator, String regex, String text) {
    return text + " RLIKE " + patternLiteral(".*%1$s(%2$s)%1$s.*".formatted(separator, regex));
  }

  /** A pattern cannot be a parameter. These four characters are all that a literal must escape. */
  private static String patternLiteral(String regex) {
    return '"'
        + regex
            .replace("\\", "\\\\")
            .replace("\"", "\\\"")
            .replace("\n", "\\n")
            .replace("\r", "\\r")
        + '"';
  }
}
