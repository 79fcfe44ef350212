package dev.stackroll.analytics.query;

import com.google.common.base.Splitter;
import dev.stackroll.model.analytics.Dimensions;
import dev.stackroll.rollup.analytics.Aggregated;
import dev.stackroll.rollup.analytics.Measures;
import dev.stackroll.search.condition.Statement;
import dev.stackroll.search.hits.HitColumns;
import dev.stackroll.search.schema.Terms;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;

/**
 * Has the engine group the documents of a pass, a page at a time, and adds each group to the tally.
 */
final class RawGroups {
  private static final Splitter VISITOR_LIST = Splitter.on(',');

  private final SubQuery query;
  private final Pass pass;
  private final Tally tally;
  private final boolean isFilteredExactly;
  private final List<String> dimensions;

  RawGroups(SubQuery query, Pass pass, Tally tally) {
    this.query = query;
    this.pass = pass;
    this.tally = tally;
    isFilteredExactly = query.filter().tests().allMatch(HitFilter::expresses);
    dimensions = query.dimensionsToRead(isFilteredExactly);
  }

  /** Wider rows come in shorter pages. */
  int pageSize() {
    return Statement.MAX_ROWS / Math.max(1, dimensions.size() - 1);
  }

  /** Ends a statement whose rows are documents, so that it gives the groups after a key. */
  Statement page(Statement statement, Timeline.Ruler ruler, String after) {
    List<String> groups = groupColumns(statement, ruler);
    statement.pipe(
        "STATS %s%s",
        String.join(", ", aggregates()),
        groups.isEmpty() ? "" : " BY " + String.join(", ", groups));
    if (pass.visitors() == SubQuery.Visitors.MERGED) {
      // As one text, which is then parsed off the event loop.
      statement.pipe("EVAL visitors = MV_CONCAT(TO_STRING(visitors), \",\")");
    }
    if (!groups.isEmpty()) {
      String gap = statement.bind(String.valueOf(Terms.VALUE_SEPARATOR));
      String parts =
          groups.stream()
              .map("COALESCE(CONCAT(\"=\", TO_STRING(%s)), \"-\")"::formatted)
              .collect(Collectors.joining(", " + gap + ", "));
      statement
          .pipe("EVAL page_key = CONCAT(%s, %s)", parts, gap)
          .pipe("WHERE page_key > %s", statement.bind(after))
          .pipe("SORT page_key");
    }
    return statement.pipe("LIMIT %d", pageSize());
  }

  static String keyOf(dev.stackroll.search.query.Row row) {
    return row.text("page_key");
  }

  private List<String> groupColumns(Statement statement, Timeline.Ruler ruler) {
    List<String> columns = new ArrayList<>();
    for (String dimension : dimensions) {
      String column = columnOf(dimension);
      columns.add(column);
      if (Dimensions.isCustom(dimension) && pass.readsStamp()) {
        HitColumns.extractStamped(statement, dimension, column);
      } else if (Dimensions.isCustom(dimension)) {
        HitColumns.extract(statement, HitColumns.CUSTOM, dimension, column);
      }
    }
    if (ruler.width() != 0) {
      statement.pipe(
          "EVAL part = (TO_LONG(%s) - %s) / %s",
          pass.time().name(), statement.bind(ruler.origin()), statement.bind(ruler.width()));
      columns.add("part");
    }
    // The engine's sums of doubles are not exact, so it only counts each different number.
    if (!pass.valueName().isEmpty()) {
      HitColumns.extract(statement, HitColumns.VALUES, pass.valueName(), "amount");
      statement.pipe("WHERE amount IS NOT NULL");
      columns.add("amount");
    }
    return columns;
  }

  private String columnOf(String dimension) {
    return Dimensions.isCustom(dimension)
        ? "custom" + dimensions.indexOf(dimension)
        : pass.columnOf(dimension).name();
  }

  private List<String> aggregates() {
    List<String> aggregates = new ArrayList<>();
    pass.sums().forEach((sum, aggregate) -> aggregates.add(sum.column() + " = " + aggregate));
    if (pass.visitors() != SubQuery.Visitors.UNWANTED) {
      aggregates.add(
          "visitors = %s(%s)"
              .formatted(
                  pass.visitors() == SubQuery.Visitors.MERGED ? "VALUES" : "COUNT",
                  HitColumns.VISITOR.name()));
    }
    if (!pass.valueName().isEmpty()) {
      aggregates.add("times = COUNT(*)");
    }
    return aggregates;
  }

  void add(dev.stackroll.search.query.Row row, Timeline.Ruler ruler) {
    Instant time = ruler.startOf(ruler.width() == 0 ? 0 : row.number("part"));
    Criterion.Lookup values =
        tally.at(time, name -> row.has(columnOf(name)) ? row.text(columnOf(name)) : null);
    if (isFilteredExactly || query.filter().holds(values)) {
      tally.add(
          time,
          values,
          measuresOf(row),
          pass.visitors() == SubQuery.Visitors.CEILING ? row.number("visitors") : 0);
    }
  }

  private Measures measuresOf(dev.stackroll.search.query.Row row) {
    if (!pass.valueName().isEmpty()) {
      return Aggregated.value(
          pass.valueName(), Double.parseDouble(row.text("amount")), row.number("times"));
    }
    Measures measures =
        pass.visitors() == SubQuery.Visitors.MERGED && row.has("visitors")
            ? Aggregated.visitors(
                VISITOR_LIST
                    .splitToStream(row.text("visitors"))
                    .mapToLong(Long::parseLong)
                    .toArray())
            : new Measures();
    pass.sums().keySet().forEach(sum -> measures.add(sum, row.number(sum.column())));
    return measures;
  }
}
