package dev.stackroll.analytics.query;

import dev.stackroll.model.analytics.AnalyticsRules;
import dev.stackroll.postgres.Database;
import dev.stackroll.search.condition.Condition;
import dev.stackroll.search.query.EsqlRunner;
import dev.stackroll.search.schema.EventColumns;
import java.time.Instant;
import java.time.ZoneId;
import java.util.Objects;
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
    FilterRules filterRules) {
  public ZoneId zone(@Nullable ZoneId asked) {
    return Objects.requireNonNullElse(asked, rules.zone());
  }

  public Condition inProject() {
    return Condition.is(EventColumns.PROJECT, Long.toString(projectId));
  }
}
