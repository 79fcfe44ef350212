package dev.stackroll.analytics.query;

import dev.stackroll.catalog.Database;
import dev.stackroll.filter.FilterLimits;
import dev.stackroll.model.analytics.Rules;
import dev.stackroll.search.condition.Condition;
import dev.stackroll.search.query.Engine;
import dev.stackroll.search.schema.EventColumns;
import java.time.Instant;
import java.time.ZoneId;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The project, the stores and the budget of one running query. */
public record QueryContext(
    QueryBudget budget,
    Database database,
    Engine engine,
    long projectId,
    Rules rules,
    Instant now,
    FilterLimits limits) {
  public ZoneId zone(@Nullable ZoneId asked) {
    return Objects.requireNonNullElse(asked, rules.zone());
  }

  public Condition inProject() {
    return Condition.is(EventColumns.PROJECT, Long.toString(projectId));
  }
}
