package dev.stackroll.bench.reports;

import dev.stackroll.model.TimeRange;
import dev.stackroll.model.analytics.Hit;
import dev.stackroll.search.client.Elasticsearch;
import dev.stackroll.search.condition.Condition;
import dev.stackroll.search.condition.EsqlStatement;
import dev.stackroll.search.hits.HitColumns;
import dev.stackroll.search.query.EsqlRow;
import dev.stackroll.search.query.EsqlRunner;
import dev.stackroll.search.schema.Column;
import dev.stackroll.search.schema.EventColumns;
import io.vertx.core.Future;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Computes the reports with ES|QL over raw events, using Elasticsearch's estimate of visitors. It
 * leaves out the totals row, the errors and daylight saving time. Each method gives the number of
 * events that it counted.
 */
record RawEventsBaseline(Elasticsearch elasticsearch) {
  private static final Duration TIME_LIMIT = Duration.ofMinutes(5);
  private static final String VIEW_STATS =
      "STATS counted = SUM(hit.weight), visitors = COUNT_DISTINCT(hit.visitor, 10000)";
  private static final String SESSION_STATS =
      "STATS sessions = SUM(hit.session.opened), bounces = SUM(hit.session.bounces), millis ="
          + " SUM(hit.session.grew_millis), views = COUNT(*) WHERE hit.name == \"pageview\"";
  private static final Condition VIEWS = Condition.is(HitColumns.NAME, Hit.PAGEVIEW);

  Future<Long> traffic(TimeRange range, Condition filter, @Nullable String dimension) {
    String groups = dimension == null ? "" : " BY " + HitColumns.dimension(dimension).name();
    return countWhenBothEnd(
        run(EventColumns.DATE, range, Condition.all(VIEWS, filter), VIEW_STATS + groups),
        run(HitColumns.SESSION_START, range, filter, SESSION_STATS + groups));
  }

  Future<Long> timeseries(TimeRange range) {
    String byDay = " BY day = (TO_LONG(%s) - " + range.start().toEpochMilli() + ") / 86400000";
    String sessionStats = SESSION_STATS + byDay.formatted(HitColumns.SESSION_START.name());
    return countWhenBothEnd(
        run(
            EventColumns.DATE,
            range,
            VIEWS,
            VIEW_STATS + byDay.formatted(EventColumns.DATE.name())),
        run(HitColumns.SESSION_START, range, Condition.always(), sessionStats));
  }

  Future<Long> pages(TimeRange range) {
    String ends = ", entrances = SUM(hit.session.opened), exits = SUM(hit.session.exit)";
    String formerExits = "STATS left = COUNT(*) BY hit.session.former_exit_page";
    return countWhenBothEnd(
        run(EventColumns.DATE, range, VIEWS, VIEW_STATS + ends + " BY hit.dimensions.page"),
        run(HitColumns.FORMER_EXIT_DATE, range, Condition.always(), formerExits));
  }

  Future<Long> goals(TimeRange range) {
    List<String> goals = List.of(SiteAudience.SIGNUP, SiteAudience.PURCHASE);
    Condition conversions = Condition.oneOf(HitColumns.NAME, goals);
    return countWhenBothEnd(
        run(EventColumns.DATE, range, conversions, VIEW_STATS + " BY hit.name"),
        run(EventColumns.DATE, range, VIEWS, VIEW_STATS));
  }

  private static Future<Long> countWhenBothEnd(
      Future<List<EsqlRow>> counting, Future<List<EsqlRow>> other) {
    return Future.all(counting, other)
        .map(done -> counting.result().stream().mapToLong(row -> row.number("counted")).sum());
  }

  private Future<List<EsqlRow>> run(Column time, TimeRange range, Condition filter, String stats) {
    Condition wanted =
        Condition.all(
            filter,
            Condition.between(time, range.start().toEpochMilli(), range.end().toEpochMilli() - 1));
    return new EsqlRunner(elasticsearch, TIME_LIMIT)
        .run(
            new EsqlStatement(elasticsearch.names().hits(), wanted)
                .pipe("%s", stats)
                .pipe("LIMIT %d", EsqlStatement.MAX_ROWS));
  }
}
