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
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * The reports as ES|QL over raw events, with the engine's own estimate of visitors. It spares
 * itself the totals row, the errors, and summer time.
 */
record RawEventsBaseline(Elasticsearch elasticsearch) {
  private static final Duration TIME_LIMIT = Duration.ofMinutes(5);
  private static final String OF_VIEWS =
      "STATS counted = SUM(hit.weight), visitors = COUNT_DISTINCT(hit.visitor, 10000)";
  private static final String OF_SESSIONS =
      "STATS sessions = SUM(hit.session.opened), bounces = SUM(hit.session.bounces), millis ="
          + " SUM(hit.session.grew_millis), views = COUNT(*) WHERE hit.name == \"pageview\"";
  private static final Condition VIEWS = Condition.is(HitColumns.NAME, Hit.PAGEVIEW);

  Future<Long> traffic(TimeRange range, Condition filter, @Nullable String dimension) {
    String groups = dimension == null ? "" : " BY " + HitColumns.dimension(dimension).name();
    return both(
        run(EventColumns.DATE, range, Condition.all(VIEWS, filter), OF_VIEWS + groups),
        run(HitColumns.SESSION_START, range, filter, OF_SESSIONS + groups));
  }

  Future<Long> timeseries(TimeRange range) {
    Function<Column, String> byDay =
        time ->
            " BY day = (TO_LONG(%s) - %d) / 86400000"
                .formatted(time.name(), range.start().toEpochMilli());
    return both(
        run(EventColumns.DATE, range, VIEWS, OF_VIEWS + byDay.apply(EventColumns.DATE)),
        run(
            HitColumns.SESSION_START,
            range,
            Condition.always(),
            OF_SESSIONS + byDay.apply(HitColumns.SESSION_START)));
  }

  Future<Long> pages(TimeRange range) {
    return both(
        run(
            EventColumns.DATE,
            range,
            VIEWS,
            OF_VIEWS
                + ", entrances = SUM(hit.session.opened), exits = SUM(hit.session.exit) BY"
                + " hit.dimensions.page"),
        run(
            HitColumns.FORMER_EXIT_DATE,
            range,
            Condition.always(),
            "STATS left = COUNT(*) BY hit.session.former_exit_page"));
  }

  Future<Long> goals(TimeRange range) {
    return both(
        run(
            EventColumns.DATE,
            range,
            Condition.oneOf(HitColumns.NAME, List.of(SiteAudience.SIGNUP, SiteAudience.PURCHASE)),
            OF_VIEWS + " BY hit.name"),
        run(EventColumns.DATE, range, VIEWS, OF_VIEWS));
  }

  private static Future<Long> both(Future<List<EsqlRow>> counting, Future<List<EsqlRow>> other) {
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
