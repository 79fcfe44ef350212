package dev.stackroll.analytics.query;

import dev.stackroll.catalog.Database;
import dev.stackroll.filter.FilterLimits;
import dev.stackroll.model.Problem;
import dev.stackroll.model.Text;
import dev.stackroll.model.analytics.Dimensions;
import dev.stackroll.model.analytics.Rules;
import dev.stackroll.model.bus.EventChoice;
import dev.stackroll.search.condition.Condition;
import dev.stackroll.search.query.Engine;
import dev.stackroll.search.schema.EventColumns;
import java.time.Instant;
import java.time.ZoneId;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** What one query works with. */
public record QueryContext(
    Run run,
    Database database,
    Engine engine,
    long projectId,
    Rules rules,
    Instant now,
    FilterLimits limits) {
  /** The one asked for, or else the project's. */
  public ZoneId zone(@Nullable ZoneId asked) {
    return Objects.requireNonNullElse(asked, rules.zone());
  }

  Condition inProject() {
    return Condition.is(EventColumns.PROJECT, Long.toString(projectId));
  }

  /** The events of a choice, with its names looked up. */
  Subject subjectOf(EventChoice choice) {
    Criterion filter;
    try {
      filter = Criteria.parse(choice.filter(), limits);
    } catch (Problem fault) {
      // A query may hold many filters, and a position alone does not say in which.
      throw fault.within("the filter " + Text.quoted(choice.filter()));
    }
    String stack = choice.stackId();
    return new Subject(
        MetricKeys.event(choice.event()),
        stack == null
            ? filter
            : filter.and(new Criterion.OneOf(Dimensions.STACK, Set.of(stack), false)));
  }
}
