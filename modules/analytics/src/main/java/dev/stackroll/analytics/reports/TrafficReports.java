package dev.stackroll.analytics.reports;

import static java.util.Objects.requireNonNullElse;

import dev.stackroll.analytics.AnalyticsEndpoints;
import dev.stackroll.analytics.reports.ReportQuery.Paging;
import dev.stackroll.filter.time.TimeParser;
import dev.stackroll.model.TimeRange;
import dev.stackroll.model.analytics.Dimensions;
import dev.stackroll.model.analytics.Hit;
import dev.stackroll.model.query.AnalyticsQuery;
import dev.stackroll.model.query.AnalyticsQuery.Option;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import java.time.Duration;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.List;

/** Runs the reports that are one query each. It may be used from any verticle. */
public record TrafficReports(Vertx vertx) {
  static final List<String> TRAFFIC =
      List.of(
          "visitors",
          "pageviews",
          "sessions",
          "bounce_rate",
          "avg_session_duration",
          "pageviews_per_session");

  private static final Duration LONGEST_BY_MINUTE = Duration.ofHours(2);

  /** This is two days, even if the clocks go back in them. */
  private static final Duration LONGEST_BY_HOUR = Duration.ofHours(50);

  private static final Duration LONGEST_BY_DAY = Duration.ofDays(100);

  /** With a blank interval, the length of the range picks one. */
  public Future<Report> timeseries(ReportQuery query, String interval) {
    return run(
        query.withMetrics(TRAFFIC).interval(interval.isBlank() ? intervalFor(query) : interval));
  }

  public Future<Report> breakdown(ReportQuery query, String dimension, Paging paging) {
    return run(query.listOf(List.of(dimension), TRAFFIC, paging));
  }

  public Future<Report> pages(ReportQuery query, Paging paging) {
    List<String> metrics = List.of("visitors", "pageviews", "entrances", "exits", "exit_rate");
    return run(byPage(query, metrics, paging));
  }

  public Future<Report> exitPages(ReportQuery query, Paging paging) {
    List<String> metrics = List.of("exits", "exit_rate", "visitors", "pageviews");
    return run(
        byPage(query, metrics, paging)
            .having(List.of("exits>0"))
            .with(Option.HAVING_IN_EITHER_RANGE));
  }

  /** With a blank dimension, the rows are by bot and its category. */
  public Future<Report> bots(ReportQuery query, String dimension, Paging paging) {
    List<String> dimensions =
        dimension.isBlank() ? List.of("bot", "bot_category") : List.of(dimension);
    return run(query.listOf(dimensions, List.of("bot_hits"), paging).event(Hit.BOT));
  }

  /** The minutes take the place of the query's time. */
  public Future<Report> realtime(ReportQuery query, int minutes, Paging paging) {
    List<String> metrics = List.of("visitors", "pageviews");
    return run(
        byPage(query, metrics, paging).time(minutes + "m").source(AnalyticsQuery.Source.RAW));
  }

  private static AnalyticsQuery.Builder byPage(
      ReportQuery query, List<String> metrics, Paging paging) {
    return query.listOf(List.of(Dimensions.PAGE), metrics, paging).with(Option.OMIT_MISSING);
  }

  private Future<Report> run(AnalyticsQuery.Builder builder) {
    AnalyticsQuery query = builder.build();
    return AnalyticsEndpoints.QUERY.ask(vertx, query).map(result -> Report.of(query, result));
  }

  private static String intervalFor(ReportQuery query) {
    TimeRange range =
        TimeParser.range(
            query.time(), query.now(), requireNonNullElse(query.zone(), ZoneOffset.UTC));
    Duration length = Duration.between(range.start(), range.end()).truncatedTo(ChronoUnit.SECONDS);
    if (length.compareTo(LONGEST_BY_MINUTE) <= 0) {
      return "minute";
    }
    if (length.compareTo(LONGEST_BY_HOUR) <= 0) {
      return "hour";
    }
    return length.compareTo(LONGEST_BY_DAY) <= 0 ? "day" : "month";
  }
}
