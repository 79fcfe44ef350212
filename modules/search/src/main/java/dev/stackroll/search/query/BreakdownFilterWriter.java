package dev.stackroll.search.query;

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
 * @param complete false if there are further rows, which may hold anything
 */
record BreakdownFilterWriter(BreakdownField facet, List<List<String>> rows, boolean complete) {
  /**
   * Past this many, longer values are kept out by a pattern, which is shorter but harder to read.
   */
  private static final int MAX_NAMED_LONGER = 2;

  private static final int MAX_EXCLUSIONS = 20;

  /** The pattern for a longer value would be too large for the engine. */
  private static final int MAX_COUNTED_WORDS = 50;

  String finding(List<String> values, List<String> spellings) {
    if (values.isEmpty()) {
      return "_missing_:" + facet.name();
    }
    if (facet.isRelease() && isExtended(values.get(0))) {
      return "%s:/%s/"
          .formatted(facet.name(), values.get(0).replaceAll("[\\\\/:.+*?|^$()\\[\\]{}]", "\\\\$0"));
    }
    List<String> terms = new ArrayList<>(spellings.stream().map(this::phrase).toList());
    if (facet.column().kind() == Column.Kind.WORDS) {
      terms.addAll(exclusions(values));
    }
    return terms.size() == 1 ? terms.get(0) : "(" + String.join(" ", terms) + ")";
  }

  private boolean isExtended(String release) {
    return !complete
        || rows.stream()
            .flatMap(List::stream)
            .anyMatch(other -> other.startsWith(release) && !other.equals(release));
  }

  private List<String> exclusions(List<String> values) {
    int words = values.stream().mapToInt(BreakdownFilterWriter::wordsIn).max().orElseThrow();
    // A value whose own term would find this row cannot be kept out.
    List<String> rivals =
        rows.stream()
            .filter(row -> values.stream().allMatch(value -> finds(value, row)))
            .flatMap(List::stream)
            .filter(other -> !finds(other, values))
            .distinct()
            .toList();
    long longer = rivals.stream().filter(rival -> wordsIn(rival) > words).count();
    boolean byCount = (!complete || longer > MAX_NAMED_LONGER) && words <= MAX_COUNTED_WORDS;
    Stream<String> counted =
        byCount ? Stream.of("%s:/(.+ ){%d}.+/".formatted(facet.name(), words)) : Stream.empty();
    Stream<String> named =
        rivals.stream().filter(rival -> !byCount || wordsIn(rival) <= words).map(this::phrase);
    return Stream.concat(counted, named).limit(MAX_EXCLUSIONS).map(term -> "-" + term).toList();
  }

  /**
   * Whether a term for these words matches a row. One with no words matches only a value with none.
   */
  private static boolean finds(String words, List<String> row) {
    return row.stream().anyMatch(value -> (" " + value + " ").contains(" " + words + " "));
  }

  private static int wordsIn(String value) {
    return value.isEmpty() ? 0 : CharMatcher.is(' ').countIn(value) + 1;
  }

  private String phrase(String text) {
    return facet.name() + ":" + Text.phrase(text);
  }
}
