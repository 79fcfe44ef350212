package dev.stackroll.http;

import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.collect.Lists;
import dev.stackroll.analytics.reports.Goal;
import dev.stackroll.analytics.reports.Goals;
import dev.stackroll.model.analytics.Definition;
import dev.stackroll.model.analytics.Dimensions;
import dev.stackroll.model.analytics.Hit;
import dev.stackroll.model.bus.Analytics;
import dev.stackroll.model.bus.AnalyticsQuery;
import dev.stackroll.model.bus.AnalyticsResult;
import dev.stackroll.model.bus.ImpactQuery;
import dev.stackroll.model.bus.ImpactResult;
import dev.stackroll.model.bus.ListQuery;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Says what errors cost: for one stack, and as a ranking. */
final class ImpactRoutes {
  private final Vertx vertx;
  private final Backend backend;
  private final Reads reads;

  ImpactRoutes(Vertx vertx, Backend backend) {
    this.vertx = vertx;
    this.backend = backend;
    reads = new Reads(backend);
  }

  List<Route> routes() {
    ParameterNames study = ParameterNames.SELECTION.and("goal").and(QueryForm.SEGMENTS);
    return List.of(
        Route.get(Route.API + "/stacks/:id/impact", Route.Need.READ, this::ofStack).taking(study),
        Route.get(Route.PROJECT_API + "/analytics/impact", Route.Need.READ, this::rank)
            .taking(study.and("limit", "skip", "format")));
  }

  private Future<Reply> ofStack(Call call) {
    return reads
        .stack(call)
        .compose(
            stack ->
                goal(call, stack.projectId())
                    .compose(
                        goal ->
                            answer(
                                query(call, stack.projectId(), goal, stack.id()),
                                goal,
                                result ->
                                    Future.succeededFuture(
                                        ImpactViews.row(result.rows().get(0), stack)))));
  }

  private Future<Reply> rank(Call call) {
    return goal(call, call.projectId())
        .compose(
            goal -> {
              ImpactQuery query = query(call, call.projectId(), goal, null);
              return Download.wantsCsv(call) ? download(query) : answer(query, goal, this::ranking);
            });
  }

  private Future<ObjectNode> ranking(ImpactResult result) {
    return backend
        .stacks()
        .find(Lists.transform(result.rows(), ImpactResult.OfStack::stackId))
        .map(stacks -> ImpactViews.ranking(result, stacks));
  }

  private Future<Reply> download(ImpactQuery query) {
    return Analytics.IMPACT
        .ask(vertx, query)
        .compose(
            result ->
                ranking(result)
                    .compose(ImpactViews::file)
                    .map(file -> AnalyticsViews.withWarnings(file, result.plan())));
  }

  private Future<Reply> answer(
      ImpactQuery query, Optional<Goal> goal, Function<ImpactResult, Future<ObjectNode>> view) {
    Future<ImpactResult> impact = Analytics.IMPACT.ask(vertx, query);
    Future<AnalyticsResult> strays = Analytics.QUERY.ask(vertx, withoutSession(query));
    return Future.all(impact, strays)
        .compose(both -> view.apply(impact.result()))
        .map(
            json ->
                Reply.ok(
                    json.setAll(
                        ImpactViews.about(impact.result(), goal.orElse(null), strays.result()))));
  }

  private static AnalyticsQuery withoutSession(ImpactQuery query) {
    AnalyticsQuery.Builder errors =
        AnalyticsQuery.of(query.projectId(), query.now(), query.ticket())
            .time(query.time())
            .zone(query.zone())
            .metrics(List.of(ImpactViews.WITHOUT_SESSION));
    return (query.stackId() == null
            ? errors.event(Hit.ERROR)
            : errors.event(Definition.ANY_STACKED).filter(Dimensions.STACK + ":" + query.stackId()))
        .build();
  }

  private ImpactQuery query(
      Call call, long projectId, Optional<Goal> goal, @Nullable String stackId) {
    Parameters parameters = call.parameters();
    return new ImpactQuery(
        projectId,
        backend.clock().instant(),
        call.ticket(),
        parameters.find("time").orElse("30d"),
        parameters.zone(),
        goal.map(Goal::events).orElse(null),
        parameters.find("filter").orElse(""),
        QueryForm.segmentsIn(parameters),
        stackId,
        parameters.number("skip", 0, Integer.MAX_VALUE).orElse(0),
        Download.wantsCsv(call) && parameters.find("limit").isEmpty()
            ? Integer.MAX_VALUE
            : Reads.limit(parameters, ListQuery.MAX_LIMIT));
  }

  /**
   * A stored goal by its id or name, or else an event by its name. Unasked, the project's first
   * goal.
   */
  private Future<Optional<Goal>> goal(Call call, long projectId) {
    Optional<String> asked = call.parameters().find("goal").map(String::strip);
    return new Goals(backend.database())
        .list(projectId)
        .map(
            all ->
                all.stream()
                    .filter(
                        stored ->
                            asked.isEmpty()
                                || asked.get().equals(Long.toString(stored.id()))
                                || asked.get().equals(stored.goal().name()))
                    .map(Goal.Stored::goal)
                    .findFirst()
                    .or(() -> asked.map(event -> new Goal(event, event, null, null))));
  }
}
