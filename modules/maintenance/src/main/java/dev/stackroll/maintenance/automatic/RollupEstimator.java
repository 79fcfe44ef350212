package dev.stackroll.maintenance.automatic;

import dev.stackroll.analytics.rules.DefinitionShape;
import dev.stackroll.model.TimeRange;
import dev.stackroll.search.client.Elasticsearch;
import dev.stackroll.search.client.Searches;
import dev.stackroll.search.condition.Condition;
import dev.stackroll.search.condition.EsqlStatement;
import dev.stackroll.search.hits.HitColumns;
import dev.stackroll.search.query.EsqlRow;
import dev.stackroll.search.query.EsqlRunner;
import dev.stackroll.search.schema.EventColumns;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.stream.Collectors;

/** Counts a project's tracked events, and estimates from them how large a rollup would be. */
record RollupEstimator(Elasticsearch elasticsearch, long projectId) {
  private static final Duration TIME_LIMIT = Duration.ofMinutes(2);

  /** Each series of the sample stands for one month row. */
  private static final Duration SAMPLE = Duration.ofDays(30);

  private static final int ROW_BYTES = 12;

  /** A visitor takes four bytes in the sketch of a day, and as many in that of its month. */
  private static final int VISITOR_BYTES = 8;

  /**
   * @param eventsPerMonthRow how many events a query is spared by each month row that it reads
   */
  record Estimate(DefinitionShape shape, long bytes, double eventsPerMonthRow) {}

  long countAllEvents() {
    return count(Condition.always());
  }

  long countEvents(List<String> names, TimeRange range) {
    return count(named(names, range));
  }

  /** Scales up the latest month that has such events, of which there must be some. */
  Estimate estimate(DefinitionShape shape) {
    EsqlRow all =
        firstRow(
            statement(named(shape.events(), TimeRange.ALL))
                .pipe("STATS events = COUNT(*), latest = MAX(%s)", EventColumns.DATE.name()));
    Instant latest = all.date("latest");
    EsqlRow sample = firstRow(rowsOf(shape, TimeRange.ALL.from(latest.minus(SAMPLE))));
    double events = Math.max(1, sample.number("events"));
    long monthRows = Math.max(1, sample.number("month_rows"));
    long bytes =
        ROW_BYTES * (monthRows + sample.number("day_rows"))
            + VISITOR_BYTES * sample.number("visitors");
    return new Estimate(
        shape, Math.round(bytes / events * all.number("events")), events / monthRows);
  }

  /** The distinct counts are approximate, so their memory is bounded. */
  private EsqlStatement rowsOf(DefinitionShape shape, TimeRange range) {
    String values =
        shape.dimensions().stream()
            .map(name -> ", \" \", COALESCE(%s, \"\")".formatted(HitColumns.dimension(name).name()))
            .collect(Collectors.joining());
    return statement(named(shape.events(), range))
        .pipe("EVAL series = CONCAT(%s, \" \"%s)", HitColumns.NAME.name(), values)
        .pipe(
            "EVAL day = TO_LONG(%s) / %d", EventColumns.DATE.name(), Duration.ofDays(1).toMillis())
        .pipe("EVAL day_row = CONCAT(TO_STRING(day), series)")
        .pipe("EVAL visitor = CONCAT(TO_STRING(%s), day_row)", HitColumns.VISITOR.name())
        .pipe(
            "STATS events = COUNT(*), month_rows = COUNT_DISTINCT(series),"
                + " day_rows = COUNT_DISTINCT(day_row), visitors = COUNT_DISTINCT(visitor)");
  }

  private static Condition named(List<String> names, TimeRange range) {
    return Condition.all(
        Condition.oneOf(HitColumns.NAME, names), Condition.within(EventColumns.DATE, range));
  }

  private long count(Condition condition) {
    return new EsqlRunner(elasticsearch, TIME_LIMIT)
        .search(
            search -> Searches.counting(search, elasticsearch.names().hits(), inProject(condition)))
        .map(Searches::totalOf)
        .await();
  }

  private EsqlStatement statement(Condition condition) {
    return new EsqlStatement(elasticsearch.names().hits(), inProject(condition));
  }

  private EsqlRow firstRow(EsqlStatement statement) {
    return new EsqlRunner(elasticsearch, TIME_LIMIT).run(statement.pipe("LIMIT 1")).await().get(0);
  }

  private Condition inProject(Condition condition) {
    return Condition.all(Condition.is(EventColumns.PROJECT, Long.toString(projectId)), condition);
  }
}
