package dev.stackroll.analytics.rules;

import dev.stackroll.model.analytics.AnalyticsRules;
import dev.stackroll.model.analytics.Retention.KeepRule;
import dev.stackroll.model.analytics.RollupDefinition;
import dev.stackroll.model.analytics.RollupTier;
import dev.stackroll.postgres.Sql;
import dev.stackroll.rollup.blocks.BlockKey;
import io.vertx.core.Future;
import io.vertx.sqlclient.Row;
import io.vertx.sqlclient.SqlConnection;
import io.vertx.sqlclient.Tuple;
import java.time.Instant;
import java.util.List;
import java.util.Optional;

/**
 * Finds the kinds of data that lost nothing to their former retention, because the project had no
 * such events that old. Only daily totals that were always kept can show this.
 */
record UnexpiredKinds(SqlConnection transaction, long projectId, RulesDraft draft) {
  private static final String FIRST_DAYS =
      """
      SELECT min(first_minute) FILTER (WHERE event = $3) AS stacked_events,
             min(first_minute) FILTER (WHERE event <> $3) AS tracked_events,
             min(first_minute) AS any_events
      FROM hit_blocks WHERE (project_id, definition, tier) = ($1, $2, 'day')
      """;

  /** Marks them in the draft, among the given kinds. */
  Future<RulesDraft> mark(List<RetainedData> kinds) {
    AnalyticsRules rules = draft.before();
    Optional<RollupDefinition> totals =
        rules.definitions().stream()
            .filter(each -> each.dimensions().isEmpty() && each.events().isEmpty())
            .filter(each -> each.coverage().equals(RollupDefinition.Coverage.ALL))
            .findAny();
    if (totals.isEmpty() || !rules.retention().days().equals(KeepRule.FOR_EVER)) {
      return Future.succeededFuture(draft);
    }
    Tuple arguments = Tuple.of(projectId, totals.get().id(), RollupDefinition.ANY_STACKED);
    return Sql.query(transaction, FIRST_DAYS, arguments, row -> row)
        .map(
            rows -> {
              kinds.stream()
                  .filter(kind -> lostNothing(kind, rows.get(0)))
                  .forEach(draft::markNothingExpired);
              return draft;
            });
  }

  private boolean lostNothing(RetainedData kind, Row firstDays) {
    AnalyticsRules rules = draft.before();
    Long firstDay = firstDays.getLong(kind.isRaw() ? kind.key() : "any_events");
    Instant completeFrom = kind.in(rules.retention()).since();
    return firstDay == null
        || !RollupTier.DAY
            .startOf(BlockKey.bucketAt(firstDay), rules.zone())
            .isBefore(completeFrom);
  }
}
