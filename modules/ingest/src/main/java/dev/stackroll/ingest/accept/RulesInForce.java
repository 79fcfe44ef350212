package dev.stackroll.ingest.accept;

import dev.stackroll.postgres.ColumnArrays;
import dev.stackroll.postgres.Sql;
import io.vertx.core.Future;
import io.vertx.sqlclient.Row;
import io.vertx.sqlclient.SqlConnection;
import io.vertx.sqlclient.Tuple;
import java.time.ZoneId;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/**
 * The version of the rules and the time zone that a project's events are accepted under. They are
 * read in the accepting transaction, because they may have changed since the post was authorised.
 */
record RulesInForce(int version, ZoneId zone) {
  private static final String READ =
      "SELECT id, rules_version, time_zone, has_events FROM projects WHERE id = ANY($1) AND NOT"
          + " deleted";

  /** The lock waits out a change of zone. Once a project has events, its zone cannot change. */
  private static final String FIRST_EVENTS =
      """
      UPDATE projects SET has_events = true
      WHERE id = ANY(ARRAY(SELECT id FROM projects WHERE id = ANY($1) AND NOT deleted ORDER BY id FOR NO KEY UPDATE))
      RETURNING id, rules_version, time_zone, has_events
      """;

  /** Returns the rules by project. A deleted project has none, so its events are dropped. */
  static Future<Map<Long, RulesInForce>> find(
      SqlConnection transaction, List<JournalCandidate> candidates) {
    Tuple projects =
        ColumnArrays.of(candidates.stream().map(JournalCandidate::projectId).distinct().toList())
            .bigint(id -> id)
            .tuple();
    return Sql.query(transaction, READ, projects, row -> row)
        .compose(
            rows ->
                rows.stream().allMatch(row -> row.getBoolean("has_events"))
                    ? Future.succeededFuture(rows)
                    : Sql.query(transaction, FIRST_EVENTS, projects, row -> row))
        .map(
            rows ->
                rows.stream().collect(Collectors.toMap(row -> row.getLong(0), RulesInForce::read)));
  }

  private static RulesInForce read(Row row) {
    return new RulesInForce(row.getInteger(1), ZoneId.of(row.getString(2)));
  }
}
