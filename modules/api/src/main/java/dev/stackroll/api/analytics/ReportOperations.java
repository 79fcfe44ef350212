package dev.stackroll.api.analytics;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import com.google.common.base.Strings;
import dev.stackroll.analytics.reports.GoalsReport;
import dev.stackroll.analytics.reports.Report;
import dev.stackroll.analytics.reports.ReportQuery;
import dev.stackroll.analytics.reports.SummaryReport;
import dev.stackroll.analytics.reports.TrafficReports;
import dev.stackroll.api.Refusal;
import dev.stackroll.api.access.Need;
import dev.stackroll.api.json.ApiJson;
import dev.stackroll.api.json.InQuery;
import dev.stackroll.api.operation.Call;
import dev.stackroll.api.operation.Doc;
import dev.stackroll.api.operation.FormatParameter;
import dev.stackroll.api.operation.LimitParameter;
import dev.stackroll.api.operation.Reply;
import dev.stackroll.api.operation.Route;
import dev.stackroll.model.Text;
import dev.stackroll.model.query.AnalyticsQuery;
import dev.stackroll.model.query.ListQuery;
import dev.stackroll.model.schema.Property;
import dev.stackroll.model.schema.Schema;
import dev.stackroll.model.schema.ShownIfNull;
import io.vertx.core.Future;
import java.time.Clock;
import java.util.Locale;
import java.util.function.BiFunction;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Serves the ready-made reports, as JSON or as CSV. */
@Doc(tag = "analytics", replyHeader = PlanReply.WARNING_HEADER_DOC, reply = "The report.")
public record ReportOperations(
    TrafficReports reports, SummaryReport summary, GoalsReport goals, Clock clock) {
  private static final int DEFAULT_REALTIME_MINUTES = 5;

  @InQuery
  public record ReportParameters(
      TrafficParameters traffic,
      @Property("previous-period, previous-year, or any time.") String compare,
      @Property(byDefault = "auto", as = AnalyticsQuery.Source.class) String source,
      FormatParameter format) {}

  public enum Totals {
    INCLUDE,
    OMIT
  }

  @InQuery
  public record RowParameters(
      ReportParameters report,
      @Property("A field, with - in front for descending.") String sort,
      LimitParameter limit,
      @Property(min = 0, byDefault = "0") int skip,
      @Property(value = "Omitted totals are null, and make a list quicker.", byDefault = "include")
          Totals totals) {
    /** A file holds every row, unless the caller names a limit. */
    ReportQuery.Paging paging() {
      boolean whole = report.format().wantsCsv() && limit.limit() == null;
      return new ReportQuery.Paging(
          sort.strip(),
          whole ? null : limit.upTo(ListQuery.MAX_LIMIT),
          skip,
          totals == Totals.INCLUDE);
    }
  }

  @InQuery
  public record Interval(@Property("Chosen from the range by default.") String interval) {}

  @InQuery
  public record Dimension(@Property(required = true) String dimension) {}

  @InQuery
  public record BotDimension(@Property("By default the bot and its category.") String dimension) {}

  @InQuery
  public record Window(
      @Property(value = "5 by default.", min = 1, max = 24 * 60) @Nullable Integer minutes) {}

  @Schema(name = "Report", description = "A metric that does not apply is null.", optional = true)
  public record ReportReply(
      @JsonUnwrapped QueryReply result, @ShownIfNull @Nullable String interval) {}

  @Route(at = "GET /api/v2/projects/{project}/analytics/summary", needs = Need.READ)
  @Doc(summary = "The headline figures of the traffic, and its errors")
  public Future<Reply<ReportReply>> getSummary(Call call, ReportParameters asked) {
    return serve("summary", call, asked, summary::run);
  }

  @Route(at = "GET /api/v2/projects/{project}/analytics/timeseries", needs = Need.READ)
  @Doc(summary = "The traffic over time")
  public Future<Reply<ReportReply>> getTimeseries(Call call, ReportParameters asked, Interval by) {
    String interval = by.interval().strip();
    return serve("timeseries", call, asked, query -> reports.timeseries(query, interval));
  }

  @Route(at = "GET /api/v2/projects/{project}/analytics/breakdown", needs = Need.READ)
  @Doc(summary = "The traffic by one dimension")
  public Future<Reply<ReportReply>> getBreakdown(Call call, RowParameters rows, Dimension by) {
    String dimension = by.dimension().strip();
    if (dimension.isEmpty()) {
      throw Refusal.invalidRequest("A breakdown needs a dimension, as in ?dimension=source.");
    }
    return serveRows(
        "breakdown", call, rows, (query, paging) -> reports.breakdown(query, dimension, paging));
  }

  @Route(at = "GET /api/v2/projects/{project}/analytics/pages", needs = Need.READ)
  @Doc(summary = "The most visited pages")
  public Future<Reply<ReportReply>> getPages(Call call, RowParameters rows) {
    return serveRows("pages", call, rows, reports::pages);
  }

  @Route(at = "GET /api/v2/projects/{project}/analytics/exit-pages", needs = Need.READ)
  @Doc(summary = "The pages on which sessions end")
  public Future<Reply<ReportReply>> getExitPages(Call call, RowParameters rows) {
    return serveRows("exit-pages", call, rows, reports::exitPages);
  }

  @Route(at = "GET /api/v2/projects/{project}/analytics/goals", needs = Need.READ)
  @Doc(summary = "How many visitors reached each goal")
  public Future<Reply<ReportReply>> getGoalsReport(Call call, RowParameters rows) {
    return serveRows("goals", call, rows, goals::run);
  }

  @Route(at = "GET /api/v2/projects/{project}/analytics/bots", needs = Need.READ)
  @Doc(summary = "The stored hits of bots")
  public Future<Reply<ReportReply>> getBots(Call call, RowParameters rows, BotDimension by) {
    String dimension = by.dimension().strip();
    return serveRows("bots", call, rows, (query, paging) -> reports.bots(query, dimension, paging));
  }

  @Route(at = "GET /api/v2/projects/{project}/analytics/realtime", needs = Need.READ)
  @Doc(summary = "The pages of the last minutes, from raw events")
  public Future<Reply<ReportReply>> getRealtime(Call call, RowParameters rows, Window window) {
    int minutes = requireNonNullElse(window.minutes(), DEFAULT_REALTIME_MINUTES);
    return serveRows(
        "realtime", call, rows, (query, paging) -> reports.realtime(query, minutes, paging));
  }

  private Future<Reply<ReportReply>> serveRows(
      String name,
      Call call,
      RowParameters rows,
      BiFunction<ReportQuery, ReportQuery.Paging, Future<Report>> run) {
    return serve(name, call, rows.report(), query -> run.apply(query, rows.paging()));
  }

  private Future<Reply<ReportReply>> serve(
      String name, Call call, ReportParameters asked, Function<ReportQuery, Future<Report>> run) {
    Future<Report> report = run.apply(query(call, asked));
    return asked.format().wantsCsv()
        ? report.compose(done -> PlanReply.download(name, done.table(), done.result().plan()))
        : report.map(done -> Reply.of(reply(done)));
  }

  private static ReportReply reply(Report report) {
    return new ReportReply(QueryReply.of(report.result()), Strings.emptyToNull(report.interval()));
  }

  private ReportQuery query(Call call, ReportParameters asked) {
    TrafficParameters traffic = asked.traffic();
    return new ReportQuery(
        call.projectId(),
        clock.instant(),
        call.ticket(),
        traffic.time(),
        traffic.zone().named().orElse(null),
        traffic.filter(),
        traffic.segments(),
        asked.compare().strip(),
        source(asked.source().strip()));
  }

  /** Callers mistake this parameter for the dimension of the same name, so it has its own hint. */
  private static AnalyticsQuery.Source source(String text) {
    if (!ApiJson.keys(AnalyticsQuery.Source.class).contains(Text.lower(text))) {
      throw Refusal.invalidRequest(
          "The source %s is unknown. Use auto, rollups or raw. For a traffic source, use filter=source:NAME."
              .formatted(Text.quoted(text)));
    }
    return AnalyticsQuery.Source.valueOf(text.toUpperCase(Locale.ROOT));
  }
}
