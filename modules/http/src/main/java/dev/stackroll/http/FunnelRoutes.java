package dev.stackroll.http;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.base.Strings;
import com.google.common.collect.ImmutableMap;
import dev.stackroll.model.bus.Analytics;
import dev.stackroll.model.bus.EventChoice;
import dev.stackroll.model.bus.FunnelQuery;
import dev.stackroll.model.bus.FunnelResult;
import dev.stackroll.model.bus.ListQuery;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import java.util.List;
import java.util.stream.IntStream;

/** Answers funnels. */
record FunnelRoutes(Vertx vertx, Backend backend) {
  private static final int USUAL_ROWS = 100;

  List<Route> routes() {
    return List.of(
        Route.post(Route.PROJECT_API + "/analytics/funnel", Route.Need.READ, this::answer));
  }

  private Future<Reply> answer(Call call) {
    return call.form(
            "time",
            "time_zone",
            "offset",
            "steps",
            "window_minutes",
            "filter",
            "segments",
            "breakdown",
            "limit")
        .map(form -> read(call, new QueryForm(form)))
        .compose(
            query ->
                Analytics.FUNNEL.ask(vertx, query).map(result -> Reply.ok(view(query, result))));
  }

  private FunnelQuery read(Call call, QueryForm form) {
    return new FunnelQuery(
        call.projectId(),
        backend.clock().instant(),
        call.ticket(),
        form.text("time").orElse("30d"),
        form.zone(),
        form.steps(),
        form.minutes("window_minutes").orElse(null),
        form.filter(),
        form.segments(),
        form.text("breakdown").orElse(""),
        form.count("limit", 1, ListQuery.MAX_LIMIT).orElse(USUAL_ROWS));
  }

  private static ObjectNode view(FunnelQuery query, FunnelResult result) {
    ObjectNode json = AnalyticsViews.period(result.range(), result.zone());
    ArrayNode steps = json.putArray("steps");
    for (EventChoice step : query.steps()) {
      ObjectNode figures = figures(result.visitors(), steps.size());
      steps
          .addObject()
          .put("event", step.event())
          .put("stack", step.stackId())
          .put("filter", Strings.emptyToNull(step.filter()))
          .setAll(figures);
    }
    ArrayNode rows = json.putArray("rows");
    for (FunnelResult.Part part : result.rows()) {
      ObjectNode row = rows.addObject();
      row.putObject("dimensions").put(query.breakdown(), part.value());
      row.putArray("steps")
          .addAll(
              IntStream.range(0, steps.size())
                  .mapToObj(step -> figures(part.visitors(), step))
                  .toList());
    }
    return json.put("total_rows", result.totalRows())
        .set("plan", AnalyticsViews.plan(result.plan()));
  }

  private static ObjectNode figures(List<Long> visitors, int step) {
    double reached = visitors.get(step);
    double before = visitors.get(Math.max(0, step - 1));
    return AnalyticsViews.numbers(
        ImmutableMap.of(
            "visitors",
            reached,
            "rate_from_first",
            reached / Math.max(1, visitors.get(0)),
            "rate_from_previous",
            reached / Math.max(1, before),
            "drop_off",
            before - reached));
  }
}
