package dev.stackroll.http;

import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.collect.Lists;
import dev.stackroll.analytics.reports.Report;
import dev.stackroll.model.Json;
import dev.stackroll.model.Problem;
import dev.stackroll.model.bus.Analytics;
import dev.stackroll.model.bus.AnalyticsQuery;
import dev.stackroll.model.bus.AnalyticsResult;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;

/** Answers analytics queries. */
final class QueryRoutes {
  private static final int MAX_REPLY_MEBIBYTES = 16;

  static final String[] FIELDS =
      Stream.concat(
              Stream.of(
                  "time",
                  "time_zone",
                  "offset",
                  "event",
                  "metrics",
                  "group_by",
                  "filter",
                  "segments",
                  "interval",
                  "fill",
                  "source",
                  "compare",
                  "having",
                  "order_by",
                  "limit",
                  "limit_per_bucket",
                  "skip"),
              Arrays.stream(AnalyticsQuery.Option.values()).map(QueryForm::keyOf))
          .toArray(String[]::new);

  private final Vertx vertx;
  private final Backend backend;

  QueryRoutes(Vertx vertx, Backend backend) {
    this.vertx = vertx;
    this.backend = backend;
  }

  List<Route> routes() {
    return List.of(
        Route.post(Route.PROJECT_API + "/analytics/query", Route.Need.READ, this::answer)
            .taking("format"));
  }

  private Future<Reply> answer(Call call) {
    boolean csv = Download.wantsCsv(call);
    return call.form(FIELDS)
        .map(
            form ->
                read(
                    new QueryForm(form),
                    AnalyticsQuery.of(call.projectId(), backend.clock().instant(), call.ticket())))
        .compose(
            query ->
                Analytics.QUERY
                    .ask(vertx, query)
                    .compose(result -> csv ? download(query, result) : json(result)));
  }

  private Future<Reply> json(AnalyticsResult result) {
    return vertx.executeBlocking(() -> Reply.of(200, "application/json", write(result)), false);
  }

  private Future<Reply> download(AnalyticsQuery query, AnalyticsResult result) {
    // The result's keys, since a histogram in the query stands for many metrics.
    var report =
        new Report(
            query.interval(), query.groupBy(), List.copyOf(result.totals().keySet()), result);
    return vertx
        .executeBlocking(report::table, false)
        .compose(table -> Download.table("query", table.columns(), table.rows()))
        .map(reply -> AnalyticsViews.withWarnings(reply, result.plan()));
  }

  static AnalyticsQuery read(QueryForm form, AnalyticsQuery.Builder query) {
    form.text("time").ifPresent(query::time);
    form.text("event").ifPresent(query::event);
    form.text("interval").ifPresent(query::interval);
    form.text("compare").ifPresent(query::compare);
    form.texts("metrics").ifPresent(query::metrics);
    form.texts("group_by").ifPresent(query::groupBy);
    form.texts("having").ifPresent(query::having);
    form.texts("order_by").ifPresent(query::orderBy);
    form.choice("fill", AnalyticsQuery.Fill.values()).ifPresent(query::fill);
    form.choice("source", AnalyticsQuery.Source.values()).ifPresent(query::source);
    form.count("limit", 1).ifPresent(query::limit);
    form.count("limit_per_bucket", 1).ifPresent(query::limitPerBucket);
    form.count("skip", 0).ifPresent(query::skip);
    for (AnalyticsQuery.Option option : AnalyticsQuery.Option.values()) {
      if (form.flag(QueryForm.keyOf(option))) {
        query.with(option);
      }
    }
    return query.zone(form.zone()).filter(form.filter()).segments(form.segments()).build();
  }

  /** Stops at the limit, before any byte is sent. */
  static byte[] write(AnalyticsResult result) throws IOException {
    var bytes = new ByteArrayOutputStream();
    ObjectNode json = AnalyticsViews.withoutRows(result);
    json.putPOJO(
        "rows",
        Lists.transform(
            result.rows(),
            row ->
                bytes.size() > MAX_REPLY_MEBIBYTES << 20
                    ? json.nullNode()
                    : AnalyticsViews.row(row, result.zone())));
    Json.MAPPER.writeValue(bytes, json);
    if (bytes.size() > MAX_REPLY_MEBIBYTES << 20) {
      throw new Problem(
          Problem.Code.INVALID_REQUEST,
          "The reply passes the limit of %d MiB. Page with limit and skip."
              .formatted(MAX_REPLY_MEBIBYTES));
    }
    return bytes.toByteArray();
  }
}
