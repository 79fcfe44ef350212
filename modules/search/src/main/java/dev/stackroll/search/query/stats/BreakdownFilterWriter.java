package dev.stackroll.search.query.stats;

import com.google.common.base.CharMatcher;
import dev.stackroll.model.Text;
import dev.stackroll.search.schema.Column;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/**
 * Writes the filter of a breakdown's row. {@code browser:Safari} also finds Mobile Safari, and
 * {@code release:1.2} finds 1.2.3, so the plain term is narrowed where it would reach another row.
 *
 * @param rows the values of each row, as the index holds them
 * @param hasAllRows false if there are further rows, which may hold anything
 */
record BreakdownFilterWriter(BreakdownField field, List<List<String>> rows, boolean hasAllRows) {
  /** More longer values than this are excluded by a pattern, which is short but hard to read. */
  private static final int MAX_LONGER_VALUES_NAMED = 2;

  private static final int MAX_EXCLUSIONS = 20;

  /** With more words, that pattern would be too large for Elasticsearch. */
  private static final int MAX_COUNTED_WORDS = 50;

  String filterFor(List<String> values, List<String> valuesAsSent) {
    if (values.isEmpty()) {
      return "_missing_:" + field.nameInFilter();
    }
    if (field.isRelease() && mayFindAnotherRelease(values.get(0))) {
      return "%s:/%s/"
          .formatted(
              field.nameInFilter(),
              values.get(0).replaceAll("[\\\\/:.+*?|^$()\\[\\]{}]", "\\\\$0"));
    }
    List<String> terms = new ArrayList<>(valuesAsSent.stream().map(this::phrase).toList());
    if (field.column().kind() == Column.Kind.WORDS) {
      terms.addAll(exclusions(values));
    }
    return terms.size() == 1 ? terms.get(0) : "(" + String.join(" ", terms) + ")";
  }

  private boolean mayFindAnotherRelease(String release) {
    return !hasAllRows
        || rows.stream()
            .flatMap(List::stream)
            .anyMatch(other -> other.contains(release) && !other.equals(release));
  }

  private List<String> exclusions(List<String> values) {
    int words = values.stream().mapToInt(BreakdownFilterWriter::wordsIn).max().orElseThrow();
    // A value whose own term would find this row cannot be kept out.
    List<String> alsoMatched =
        rows.stream()
            .filter(row -> values.stream().allMatch(value -> phraseMatches(value, row)))
            .flatMap(List::stream)
            .filter(other -> !phraseMatches(other, values))
            .distinct()
            .toList();
    long longer = alsoMatched.stream().filter(other -> wordsIn(other) > words).count();
    boolean byCount =
        (!hasAllRows || longer > MAX_LONGER_VALUES_NAMED) && words <= MAX_COUNTED_WORDS;
    Stream<String> counted =
        byCount
            ? Stream.of("%s:/(.+ ){%d}.+/".formatted(field.nameInFilter(), words))
            : Stream.empty();
    Stream<String> named =
        alsoMatched.stream().filter(other -> !byCount || wordsIn(other) <= words).map(this::phrase);
    return Stream.concat(counted, named).limit(MAX_EXCLUSIONS).map(term -> "-" + term).toList();
  }

  /** A phrase with no words matches only a value with none. */
  private static boolean phraseMatches(String words, List<String> row) {
    return row.stream().anyMatch(value -> (" " + value + " ").contains(" " + words + " "));
  }

  private static int wordsIn(String value) {
    return value.isEmpty() ? 0 : CharMatcher.is(' ').countIn(value) + 1;
  }

  private String phrase(String text) {
    return field.nameInFilter() + ":" + Text.filterPhrase(text);
  }
}
