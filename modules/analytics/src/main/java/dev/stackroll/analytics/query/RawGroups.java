package dev.stackroll.analytics.query;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.hash.Hashing;
import dev.stackroll.rollup.analytics.Aggregated;
import dev.stackroll.rollup.analytics.Measures;
import dev.stackroll.search.condition.Statement;
import dev.stackroll.search.hits.HitColumns;
import dev.stackroll.search.query.Row;
import dev.stackroll.search.schema.Terms;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Collectors;

/**
 * Has Elasticsearch group the documents of a scan, a page at a time, and adds each group to the
 * cells.
 */
final class RawGroups {
  private static final String SAMPLE = "sampled";

  private final SubQuery query;
  private final Pass pass;
  private final Tally tally;
  private final GroupTotals totals;
  private final boolean isFilteredExactly;
  private final List<String> dimensions;

  RawGroups(SubQuery query, Pass pass, Tally tally) {
    this.query = query;
    this.pass = pass;
    this.tally = tally;
    totals = new GroupTotals(pass, query.members());
    isFilteredExactly = query.filter().tests().allMatch(HitFilter::expresses);
    dimensions = query.dimensionsToRead(isFilteredExactly);
  }

  /** Wider rows come in shorter pages. */
  int pageSize() {
    return Statement.MAX_ROWS / Math.max(1, dimensions.size() - 1);
  }

  /** Ends a statement whose rows are documents, so that it gives the groups after a key. */
  Statement page(Statement statement, Timeline.Ruler ruler, String afterKey) {
    List<String> groups = groupColumns(statement, ruler);
    totals.write(statement, groups);
    if (!groups.isEmpty()) {
      String separator = statement.bind(String.valueOf(Terms.VALUE_SEPARATOR));
      String parts =
          groups.stream()
              .map("COALESCE(CONCAT(\"=\", TO_STRING(%s)), \"-\")"::formatted)
              .collect(Collectors.joining(", " + separator + ", "));
      statement
          .pipe("EVAL page_key = CONCAT(%s, %s)", parts, separator)
          .pipe("WHERE page_key > %s", statement.bind(afterKey))
          .pipe("SORT page_key");
    }
    return statement.pipe("LIMIT %d", pageSize());
  }

  static String keyOf(Row row) {
    return row.text("page_key");
  }

  private List<String> groupColumns(Statement statement, Timeline.Ruler ruler) {
    List<String> columns = new ArrayList<>();
    for (String dimension : dimensions) {
      pass.extract(statement, dimension, columnOf(dimension));
      columns.add(columnOf(dimension));
    }
    if (ruler.width() != 0) {
      statement.pipe(
          "EVAL part = (TO_LONG(%s) - %s) / %s",
          pass.time().name(), statement.bind(ruler.origin()), statement.bind(ruler.width()));
      columns.add("part");
    }
    Sampled sampled = pass.sampled();
    if (sampled != null && !sampled.isId()) {
      // Elasticsearch's sums of doubles are not exact, so it only counts each different number.
      if (sampled.kind() == Sampled.Kind.VALUE) {
        HitColumns.extract(statement, HitColumns.VALUES, sampled.name(), SAMPLE);
      } else {
        pass.extract(statement, sampled.name(), SAMPLE);
      }
      statement.pipe("WHERE %s IS NOT NULL", SAMPLE);
      columns.add(SAMPLE);
    }
    return columns;
  }

  private String columnOf(String dimension) {
    return "dimension" + dimensions.indexOf(dimension);
  }

  void add(Row row, Timeline.Ruler ruler) {
    Instant time = ruler.startOf(ruler.width() == 0 ? 0 : row.number("part"));
    Criterion.Lookup values =
        query
            .timeline()
            .withTimeDimensions(
                time, name -> row.has(columnOf(name)) ? row.text(columnOf(name)) : null);
    if (!isFilteredExactly && !query.filter().holds(values)) {
      return;
    }
    GroupTotals.Totals found = totals.read(row).orElse(null);
    if (found == null) {
      return;
    }
    if (query.sampled() != null) {
      tally.gather(time, values, samplesOf(query.sampled(), row, found));
    } else {
      tally.add(time, values, measuresOf(row, found), found.number(GroupTotals.VISITORS));
    }
  }

  private static List<Statistic.Sample> samplesOf(
      Sampled sampled, Row row, GroupTotals.Totals found) {
    long[] keys =
        switch (sampled.kind()) {
          case VISITOR -> Arrays.stream(found.visitors().toArray()).filter(id -> id != 0).toArray();
          case SESSION -> Arrays.stream(found.sessions().toArray()).filter(id -> id != 0).toArray();
          // Adding zero turns -0.0 into 0.0.
          case VALUE ->
              new long[] {Double.doubleToLongBits(Double.parseDouble(row.text(SAMPLE)) + 0.0)};
          case DIMENSION ->
              new long[] {Hashing.murmur3_128().hashString(row.text(SAMPLE), UTF_8).asLong()};
        };
    long times = found.number(GroupTotals.TIMES);
    long first = found.number(GroupTotals.FIRST);
    long last = found.number(GroupTotals.LAST);
    return Arrays.stream(keys)
        .mapToObj(key -> new Statistic.Sample(key, times, first, last))
        .toList();
  }

  private Measures measuresOf(Row row, GroupTotals.Totals found) {
    if (pass.sampled() != null) {
      return Aggregated.value(
          pass.sampled().name(),
          Double.parseDouble(row.text(SAMPLE)),
          found.number(GroupTotals.TIMES));
    }
    Measures measures =
        pass.visitors() == SubQuery.Visitors.MERGED
            ? Aggregated.visitors(found.visitors().toArray())
            : new Measures();
    pass.sums().keySet().forEach(sum -> measures.add(sum, found.number(sum.column())));
    return measures;
  }
}
