package dev.stackroll.analytics.query.execute;

import dev.stackroll.analytics.goals.Goal;
import dev.stackroll.analytics.goals.GoalStore;
import dev.stackroll.analytics.query.QueryContext;
import dev.stackroll.analytics.query.model.MetricSubject;
import dev.stackroll.analytics.query.parse.QueryResolver;
import dev.stackroll.analytics.query.raw.RawScan;
import dev.stackroll.model.analytics.Hit;
import dev.stackroll.search.condition.Condition;
import dev.stackroll.search.condition.EsqlStatement;
import dev.stackroll.search.hits.HitColumns;
import io.vertx.core.Future;
import java.util.Optional;

/** Lets a goal's name stand for what the goal counts, wherever a step or segment names an event. */
public record GoalNameResolver(QueryContext context) {
  /** An event of that name comes first, so that adding a goal changes no query that worked. */
  public Future<MetricSubject> resolve(MetricSubject named) {
    String name = named.event();
    if (name.equals(Hit.PAGEVIEW) || name.startsWith("$")) {
      return Future.succeededFuture(named);
    }
    return goalNamed(name)
        .compose(
            goal ->
                goal.isEmpty() || goal.get().event().equals(name)
                    ? Future.succeededFuture(named)
                    : isEvent(name)
                        .compose(
                            context
                                .budget()
                                .onWorker(isEvent -> isEvent ? named : of(goal.get(), named))));
  }

  private Future<Optional<Goal>> goalNamed(String name) {
    return new GoalStore(context.database())
        .list(context.projectId())
        .map(
            all ->
                all.stream()
                    .map(Goal.Stored::goal)
                    .filter(goal -> goal.name().equals(name))
                    .findAny());
  }

  private Future<Boolean> isEvent(String name) {
    Condition documents = Condition.all(context.inProject(), RawScan.documentsOf(name));
    var statement =
        new EsqlStatement(context.esql().names().hits(), documents)
            .pipe("KEEP %s", HitColumns.NAME.name())
            .pipe("LIMIT 1");
    return context.esql().run(statement).map(rows -> !rows.isEmpty());
  }

  private MetricSubject of(Goal goal, MetricSubject named) {
    MetricSubject counted =
        new QueryResolver(context.rules(), context.filterRules()).subject(goal.events());
    var subject = new MetricSubject(counted.event(), counted.where().and(named.where()));
    return named.sampleSource() == null ? subject : subject.sampling(named.sampleSource());
  }
}
