package dev.stackroll.ingest;

import dev.stackroll.catalog.Columns;
import io.vertx.core.Future;
import io.vertx.sqlclient.SqlConnection;
import io.vertx.sqlclient.Tuple;
import java.time.ZoneId;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/**
 * The rules that a project's events are accepted under, learnt inside the transaction that journals
 * them. The zone may have changed since the post was authorised.
 */
record RulesInForce(int version, ZoneId zone) {
  private static final String READ =
      "SELECT id, rules_version, time_zone, has_events FROM projects WHERE id = ANY($1) AND NOT"
          + " deleted";

  /** The lock waits out a change of zone, which no later one can follow. */
  private static final String FIRST_EVENTS =
      """
      UPDATE projects SET has_events = true
      WHERE id = ANY(ARRAY(SELECT id FROM projects WHERE id = ANY($1) AND NOT deleted ORDER BY id FOR NO KEY UPDATE))
      RETURNING id, rules_version, time_zone, has_events
      """;

  /** By project. A deleted project has none, and its events are dropped. */
  static Future<Map<Long, RulesInForce>> find(
      SqlConnection transaction, List<Candidate> candidates) {
    Tuple projects =
        Columns.of(candidates.stream().map(Candidate::projectId).distinct().toList())
            .bigint(id -> id)
            .tuple();
    return transaction
        .preparedQuery(READ)
        .execute(projects)
        .compose(
            rows ->
                rows.stream().allMatch(row -> row.getBoolean("has_events"))
                    ? Future.succeededFuture(rows)
                    : transaction.preparedQuery(FIRST_EVENTS).execute(projects))
        .map(
            rows ->
                rows.stream()
                    .collect(
                        Collectors.toMap(
                            row -> row.getLong(0),
                            row ->
                                new RulesInForce(row.getInteger(1), ZoneId.of(row.getString(2))))));
  }
}
