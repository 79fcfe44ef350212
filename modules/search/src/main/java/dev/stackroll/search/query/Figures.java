package dev.stackroll.search.query;

import static java.util.function.Function.identity;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toMap;

import dev.stackroll.model.TimeRange;
import dev.stackroll.search.condition.Condition;
import dev.stackroll.search.condition.Statement;
import dev.stackroll.search.schema.EventColumns;
import io.vertx.core.Future;
import java.util.Collection;
import java.util.List;
import java.util.Map;

/** Figures for the stacks of one page. */
final class Figures {
  private Figures() {}

  /** A row of the metrics for each of the stacks that has a matching event, by stack id. */
  static Future<Map<String, Row>> ofStacks(
      Engine engine, Matching matching, List<String> stackIds, Collection<Metric> metrics) {
    if (stackIds.isEmpty()) {
      return Future.succeededFuture(Map.of());
    }
    Matching ofPage = matching.narrowedBy(Condition.oneOf(EventColumns.STACK, stackIds));
    // These stacks have passed the join already, so only a mixed filter needs it again.
    Statement statement = matching.decidesByStack() ? ofPage.candidates() : ofPage.events();
    statement
        .pipe(
            "STATS %s BY %s",
            metrics.stream().map(Metric::ofEvents).collect(joining(", ")), Matching.STACK_ID)
        .pipe("LIMIT %d", stackIds.size());
    return engine
        .run(statement)
        .map(rows -> rows.stream().collect(toMap(row -> row.text(Matching.STACK_ID), identity())));
  }

  /** The distinct identities in the range of each project that has an event in it. */
  static Future<Map<Long, Long>> usersOf(
      Engine engine, Visible visible, List<Long> projectIds, TimeRange range) {
    if (projectIds.isEmpty()) {
      return Future.succeededFuture(Map.of());
    }
    Statement statement =
        Matching.everyEvent(engine.names(), visible.among(projectIds), range).candidates();
    String project = EventColumns.PROJECT.name();
    if (projectIds.size() == 1) {
      // Counting without groups is much the quicker.
      statement
          .pipe("STATS %s", Metric.USERS.ofEvents())
          .pipe("EVAL %s = %s", project, statement.bind(projectIds.get(0).toString()));
    } else {
      statement.pipe("STATS %s BY %s", Metric.USERS.ofEvents(), project);
    }
    return engine
        .run(statement.pipe("LIMIT %d", projectIds.size()))
        .map(
            rows ->
                rows.stream()
                    .collect(
                        toMap(
                            row -> Long.valueOf(row.text(project)),
                            row -> row.number(Metric.USERS.column()))));
  }
}
