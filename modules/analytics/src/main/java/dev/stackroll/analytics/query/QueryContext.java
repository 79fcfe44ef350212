package dev.stackroll.analytics.query;

import dev.stackroll.model.analytics.AnalyticsRules;
import dev.stackroll.postgres.Database;
import dev.stackroll.search.condition.Condition;
import dev.stackroll.search.query.EsqlRunner;
import dev.stackroll.search.schema.EventColumns;
import io.vertx.core.Future;
import java.time.Instant;
import java.time.ZoneId;
import java.util.Objects;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The project, the stores and the budget of one running query. */
public record QueryContext(
    QueryBudget budget,
    Database database,
    EsqlRunner esql,
    CurrencyCache currencies,
    long projectId,
    AnalyticsRules rules,
    Instant now,
    FilterRules filterRules,
    int eventsPerScan) {
  /** Runs a read that may fail with {@link TooManyGroups}, and then gives back its memory. */
  public <T> Future<T> forSection(Function<QueryContext, Future<T>> read) {
    QueryBudget own = budget.forSection();
    return Future.succeededFuture(with(own, rules)).compose(read).andThen(outcome -> own.end());
  }

  public QueryContext under(AnalyticsRules laterRules) {
    return with(budget, laterRules);
  }

  private QueryContext with(QueryBudget otherBudget, AnalyticsRules otherRules) {
    return new QueryContext(
        otherBudget,
        database,
        esql,
        currencies,
        projectId,
        otherRules,
        now,
        filterRules,
        eventsPerScan);
  }

  public ZoneId zone(@Nullable ZoneId asked) {
    return Objects.requireNonNullElse(asked, rules.zone());
  }

  public Condition inProject() {
    return Condition.is(EventColumns.PROJECT, Long.toString(projectId));
  }
}
