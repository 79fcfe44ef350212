package dev.stackroll.analytics.query.execute;

import dev.stackroll.analytics.goals.Goal;
import dev.stackroll.analytics.goals.GoalStore;
import dev.stackroll.analytics.query.QueryBudget;
import dev.stackroll.analytics.query.QueryContext;
import dev.stackroll.analytics.query.model.DimensionFilter;
import dev.stackroll.analytics.query.model.MetricSubject;
import dev.stackroll.analytics.query.model.NamedGoals;
import dev.stackroll.analytics.query.model.ResolvedQuery;
import dev.stackroll.analytics.query.parse.QueryResolver;
import dev.stackroll.model.Text;
import dev.stackroll.model.TimeRange;
import dev.stackroll.model.analytics.Hit;
import dev.stackroll.model.query.AnalyticsQuery;
import dev.stackroll.model.query.AnalyticsQuery.Source;
import io.vertx.core.Future;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/** Lets a goal's name stand for what the goal counts, wherever a query names an event. */
public record GoalNameResolver(QueryContext context) {
  /**
   * Only a resolved query shows which names it uses, so one that names a goal is resolved twice.
   */
  Future<ResolvedQuery> resolve(AnalyticsQuery request) {
    QueryBudget budget = context.budget();
    Future<ResolvedQuery> asTyped =
        budget.compute(() -> QueryResolver.of(context).resolve(request));
    if (request.has(AnalyticsQuery.Option.NO_GOAL_NAMES)) {
      return asTyped;
    }
    return asTyped
        .compose(query -> namedBy(query.aggregatesBySubject().keySet()))
        .compose(
            goals ->
                goals.byName().isEmpty()
                    ? asTyped
                    : budget.compute(() -> QueryResolver.of(context).resolve(request, goals)));
  }

  Future<MetricSubject> resolve(MetricSubject named) {
    return namedBy(List.of(named)).map(goals -> goals.resolve(named));
  }

  /**
   * Finds the goals that some subjects name. An event of the same name comes first, so that adding
   * a goal changes no query that worked.
   */
  public Future<NamedGoals> namedBy(Collection<MetricSubject> subjects) {
    Set<String> names =
        subjects.stream()
            .map(MetricSubject::event)
            .filter(name -> !name.equals(Hit.PAGEVIEW) && !name.startsWith("$"))
            .collect(Collectors.toSet());
    if (names.isEmpty()) {
      return Future.succeededFuture(NamedGoals.NONE);
    }
    Map<String, MetricSubject> found = new HashMap<>();
    return new GoalStore(context.database())
        .list(context.projectId())
        .map(
            all ->
                all.stream().map(Goal.Stored::goal).filter(goal -> isNamed(goal, names)).toList())
        .compose(goals -> context.budget().inSequence(goals, goal -> addUnlessEvent(goal, found)))
        .map(done -> new NamedGoals(Map.copyOf(found)));
  }

  /** A goal with the name of its own event never stands for anything else. */
  private static boolean isNamed(Goal goal, Set<String> names) {
    return names.contains(Text.composed(goal.name())) && !goal.name().equals(goal.event());
  }

  private Future<Void> addUnlessEvent(Goal goal, Map<String, MetricSubject> found) {
    String name = Text.composed(goal.name());
    return new DimensionProbe(context, Source.AUTO, List.of(), context.rules().zone())
        .occur(new MetricSubject(name, DimensionFilter.always()), TimeRange.ALL)
        .compose(
            isEvent ->
                isEvent
                    ? Future.succeededFuture()
                    : context
                        .budget()
                        .compute(() -> QueryResolver.of(context).subject(goal.events()))
                        .map(counted -> found.put(name, counted))
                        .mapEmpty());
  }
}
