package dev.stackroll.analytics.query.raw;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.hash.Hashing;
import dev.stackroll.analytics.query.model.DimensionFilter;
import dev.stackroll.analytics.query.model.RawStatistic;
import dev.stackroll.analytics.query.model.SampleSource;
import dev.stackroll.analytics.query.model.Timeline;
import dev.stackroll.analytics.query.plan.SubQuery;
import dev.stackroll.analytics.query.plan.SubQuery.VisitorAccuracy;
import dev.stackroll.analytics.query.result.CellCollector;
import dev.stackroll.model.analytics.EventCurrency;
import dev.stackroll.rollup.measures.GroupedMeasures;
import dev.stackroll.rollup.measures.Measures;
import dev.stackroll.rollup.measures.SumMeasure;
import dev.stackroll.search.condition.EsqlStatement;
import dev.stackroll.search.hits.HitColumns;
import dev.stackroll.search.query.EsqlRow;
import dev.stackroll.search.schema.Terms;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Collectors;

/** Has Elasticsearch group a scan's documents, a page at a time, and collects each group. */
final class RawGroupPages {
  private static final String SAMPLE = "sampled";
  private static final String CURRENCY = "currency";

  private final SubQuery query;
  private final RawScan scan;
  private final CellCollector collector;
  private final RawGroupTotals totals;
  private final boolean isFilteredExactly;
  private final boolean readsCurrency;
  private final List<String> dimensions;

  RawGroupPages(SubQuery query, RawScan scan, CellCollector collector) {
    this.query = query;
    this.scan = scan;
    this.collector = collector;
    totals = new RawGroupTotals(scan, query.members());
    isFilteredExactly = query.filter().tests().allMatch(RawEventFilter::canExpress);
    dimensions = query.dimensionsToRead(isFilteredExactly);
    readsCurrency = scan.sampleSource() != null && scan.sampleSource().isMoney();
  }

  /** Wider rows come in shorter pages. */
  int pageSize() {
    return EsqlStatement.MAX_ROWS / Math.max(1, dimensions.size() - 1);
  }

  /** Ends a statement whose rows are documents, so that it gives the groups after a key. */
  EsqlStatement page(EsqlStatement statement, Timeline.Grid grid, String afterKey) {
    List<String> groups = groupColumns(statement, grid);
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

  static String keyOf(EsqlRow row) {
    return row.text("page_key");
  }

  private List<String> groupColumns(EsqlStatement statement, Timeline.Grid grid) {
    List<String> columns = new ArrayList<>();
    for (String dimension : dimensions) {
      scan.extract(statement, dimension, columnOf(dimension));
      columns.add(columnOf(dimension));
    }
    if (grid.width() != 0) {
      statement.pipe(
          "EVAL part = (TO_LONG(%s) - %s) / %s",
          scan.time().name(), statement.bind(grid.origin()), statement.bind(grid.width()));
      columns.add("part");
    }
    SampleSource source = scan.sampleSource();
    if (source != null && !source.isId()) {
      // Elasticsearch's sums of doubles are not exact, so it only counts each different number.
      if (source.kind() == SampleSource.Kind.VALUE) {
        HitColumns.extract(statement, HitColumns.VALUES, source.name(), SAMPLE);
      } else if (source.kind() == SampleSource.Kind.EXIT) {
        statement.pipe("EVAL %s = %s", SAMPLE, HitColumns.SESSION.name());
      } else {
        scan.extract(statement, source.name(), SAMPLE);
      }
      statement.pipe("WHERE %s IS NOT NULL", SAMPLE);
      columns.add(SAMPLE);
      if (readsCurrency) {
        scan.extract(statement, EventCurrency.DIMENSION, CURRENCY);
        columns.add(CURRENCY);
      }
    }
    return columns;
  }

  private String columnOf(String dimension) {
    return "dimension" + dimensions.indexOf(dimension);
  }

  void add(EsqlRow row, Timeline.Grid grid) {
    Instant time = grid.startOf(grid.width() == 0 ? 0 : row.number("part"));
    DimensionFilter.Lookup stored =
        name -> row.has(columnOf(name)) ? row.text(columnOf(name)) : null;
    DimensionFilter.Lookup values = query.timeline().withTimeDimensions(time, stored);
    if (!isFilteredExactly && !query.filter().holds(values)) {
      return;
    }
    RawGroupTotals.Totals found = totals.read(row).orElse(null);
    if (found == null) {
      return;
    }
    if (query.sampleSource() != null) {
      collector.gather(time, values, currencyOf(row), samplesOf(query.sampleSource(), row, found));
    } else {
      collector.add(time, values, measuresOf(row, found), found.number(RawGroupTotals.VISITORS));
    }
  }

  private String currencyOf(EsqlRow row) {
    return EventCurrency.of(readsCurrency && row.has(CURRENCY) ? row.text(CURRENCY) : null);
  }

  private static List<RawStatistic.Sample> samplesOf(
      SampleSource source, EsqlRow row, RawGroupTotals.Totals found) {
    long[] keys =
        switch (source.kind()) {
          case VISITOR -> Arrays.stream(found.visitors().toArray()).filter(id -> id != 0).toArray();
          case SESSION -> Arrays.stream(found.sessions().toArray()).filter(id -> id != 0).toArray();
          case EXIT -> new long[] {row.number(SAMPLE)};
          // Adding zero turns -0.0 into 0.0.
          case VALUE ->
              new long[] {Double.doubleToLongBits(Double.parseDouble(row.text(SAMPLE)) + 0.0)};
          case DIMENSION ->
              new long[] {Hashing.murmur3_128().hashString(row.text(SAMPLE), UTF_8).asLong()};
        };
    long times =
        found.number(
            source.kind() == SampleSource.Kind.EXIT
                ? SumMeasure.EXITS.column()
                : RawGroupTotals.TIMES);
    long first = found.number(RawGroupTotals.FIRST);
    long last = found.number(RawGroupTotals.LAST);
    return Arrays.stream(keys)
        .mapToObj(key -> new RawStatistic.Sample(key, times, first, last))
        .toList();
  }

  private Measures measuresOf(EsqlRow row, RawGroupTotals.Totals found) {
    if (scan.sampleSource() != null) {
      return GroupedMeasures.value(
          scan.sampleSource().name(),
          currencyOf(row),
          Double.parseDouble(row.text(SAMPLE)),
          found.number(RawGroupTotals.TIMES));
    }
    Measures measures =
        scan.visitors() == VisitorAccuracy.MERGED
            ? GroupedMeasures.visitors(found.visitors().toArray())
            : new Measures();
    scan.sums().keySet().forEach(sum -> measures.add(sum, found.number(sum.column())));
    return measures;
  }
}
