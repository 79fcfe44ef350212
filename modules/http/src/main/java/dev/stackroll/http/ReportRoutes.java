package dev.stackroll.http;

import com.google.common.base.Enums;
import com.google.common.base.Strings;
import dev.stackroll.analytics.reports.GoalsReport;
import dev.stackroll.analytics.reports.Report;
import dev.stackroll.analytics.reports.ReportQuery;
import dev.stackroll.analytics.reports.Reports;
import dev.stackroll.analytics.reports.SummaryReport;
import dev.stackroll.model.Problem;
import dev.stackroll.model.Text;
import dev.stackroll.model.bus.AnalyticsQuery;
import dev.stackroll.model.bus.ListQuery;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import java.time.Clock;
import java.util.List;
import java.util.Locale;
import java.util.function.BiFunction;

/** Serves the ready-made reports, as JSON or as CSV. */
final class ReportRoutes {
  private static final int USUAL_REALTIME_MINUTES = 5;
  private static final int MAX_REALTIME_MINUTES = 24 * 60;

  private final Clock clock;
  private final Reports reports;
  private final SummaryReport summary;
  private final GoalsReport goals;

  ReportRoutes(Vertx vertx, Backend backend) {
    clock = backend.clock();
    reports = new Reports(vertx);
    summary = new SummaryReport(vertx);
    goals = new GoalsReport(vertx, backend.analytics());
  }

  List<Route> routes() {
    ParameterNames total =
        ParameterNames.SELECTION.and(QueryForm.SEGMENTS).and("compare", "source", "format");
    ParameterNames rows = total.and("sort", "limit", "skip");
    return List.of(
        route("summary", total, (call, query) -> summary.run(query)),
        route(
            "timeseries",
            total.and("interval"),
            (call, query) -> reports.timeseries(query, text(call, "interval"))),
        route(
            "breakdown",
            rows.and("dimension"),
            (call, query) -> reports.breakdown(query, requiredDimension(call), paging(call))),
        route("pages", rows, (call, query) -> reports.pages(query, paging(call))),
        route("exit-pages", rows, (call, query) -> reports.exitPages(query, paging(call))),
        route("goals", rows, (call, query) -> goals.run(query, paging(call))),
        route(
            "bots",
            rows.and("dimension"),
            (call, query) -> reports.bots(query, text(call, "dimension"), paging(call))),
        route(
            "realtime",
            rows.and("minutes"),
            (call, query) ->
                reports.realtime(
                    query,
                    call.parameters()
                        .number("minutes", 1, MAX_REALTIME_MINUTES)
                        .orElse(USUAL_REALTIME_MINUTES),
                    paging(call))));
  }

  private Route route(
      String name, ParameterNames parameters, BiFunction<Call, ReportQuery, Future<Report>> run) {
    return Route.get(
            Route.PROJECT_API + "/analytics/" + name,
            Route.Need.READ,
            call -> {
              boolean csv = Download.wantsCsv(call);
              return run.apply(call, query(call))
                  .compose(
                      report ->
                          csv ? download(name, report) : Future.succeededFuture(view(report)));
            })
        .taking(parameters);
  }

  private ReportQuery query(Call call) {
    Parameters parameters = call.parameters();
    return new ReportQuery(
        call.projectId(),
        clock.instant(),
        call.ticket(),
        parameters.find("time").orElse("30d"),
        parameters.zone(),
        parameters.find("filter").orElse(""),
        QueryForm.segmentsIn(parameters),
        text(call, "compare"),
        source(call));
  }

  private static AnalyticsQuery.Source source(Call call) {
    String text = call.parameters().find("source").orElse("auto").strip();
    return Enums.getIfPresent(AnalyticsQuery.Source.class, text.toUpperCase(Locale.ROOT))
        .toJavaUtil()
        .orElseThrow(
            () ->
                new Problem(
                    Problem.Code.INVALID_REQUEST,
                    "The source %s is unknown. Use auto, rollups or raw. For a traffic source, use filter=source:NAME."
                        .formatted(Text.quoted(text))));
  }

  /** A file holds every row, unless the caller names a limit. */
  private static ReportQuery.Paging paging(Call call) {
    boolean whole = Download.wantsCsv(call) && call.parameters().find("limit").isEmpty();
    return new ReportQuery.Paging(
        text(call, "sort"),
        whole ? null : Reads.limit(call.parameters(), ListQuery.MAX_LIMIT),
        call.parameters().number("skip", 0, Integer.MAX_VALUE).orElse(0));
  }

  private static String requiredDimension(Call call) {
    return call.parameters()
        .find("dimension")
        .map(String::strip)
        .orElseThrow(
            () ->
                new Problem(
                    Problem.Code.INVALID_REQUEST,
                    "A breakdown needs a dimension, as in ?dimension=source."));
  }

  private static String text(Call call, String name) {
    return call.parameters().find(name).orElse("").strip();
  }

  private static Reply view(Report report) {
    return Reply.ok(
        AnalyticsViews.result(report.result())
            .put("interval", Strings.emptyToNull(report.interval())));
  }

  private static Future<Reply> download(String name, Report report) {
    Report.Table table = report.table();

    return Download.table(name, table.columns(), table.rows())
        .map(reply -> AnalyticsViews.withWarnings(reply, report.result().plan()));
  }
}
