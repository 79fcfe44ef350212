package dev.stackroll.analytics.rules;

import dev.stackroll.postgres.ColumnArrays;
import dev.stackroll.postgres.Database;
import dev.stackroll.postgres.Sql;
import io.vertx.core.Future;
import io.vertx.sqlclient.SqlConnection;
import io.vertx.sqlclient.Tuple;
import java.time.Instant;
import java.util.Collection;
import java.util.List;
import java.util.Map;

/** Stores what the rules leave out of automatic rollups, because it changes too often. */
public record AutomaticRollupStore(Database database) {
  private static final String ADD =
      """
      INSERT INTO automatic_rollups (definition, expected_bytes, project_id, used_at)
      SELECT *, $3, $4 FROM unnest($1::integer[], $2::bigint[])
      """;

  private static final String FORGET =
      "DELETE FROM automatic_rollups WHERE definition = ANY($1) AND project_id = $2";

  private static final String PAUSE =
      """
      INSERT INTO automatic_rollup_pauses AS stored (dimensions, ends_at, project_id)
      SELECT *, $3 FROM unnest($1::text[], $2::timestamptz[])
      ON CONFLICT (project_id, dimensions) DO UPDATE SET ends_at = greatest(stored.ends_at, excluded.ends_at)
      """;

  private static final String IS_PAUSED =
      "SELECT FROM automatic_rollup_pauses WHERE project_id = $1 AND dimensions = $2 AND ends_at > $3";

  private static final String FORGET_ENDED_PAUSES =
      "DELETE FROM automatic_rollup_pauses WHERE ends_at <= $1";

  private static final String PROJECTS =
      """
      SELECT DISTINCT project_id FROM automatic_rollups JOIN projects ON id = project_id
      WHERE NOT deleted
      """;

  private static final String OF_PROJECT =
      """
      SELECT definition, expected_bytes, used_at, started_at IS NOT NULL
      FROM automatic_rollups LEFT JOIN backfills USING (project_id, definition) WHERE project_id = $1
      """;

  /** Idleness is counted in days, so a busy rollup need not be written at every use. */
  private static final String MARK_USED =
      """
      UPDATE automatic_rollups SET used_at = $3
      WHERE definition = ANY($1) AND project_id = $2 AND used_at < $3::timestamptz - interval '1 hour'
      """;

  public record Usage(int definition, long expectedBytes, Instant usedAt, boolean isBuilding) {}

  /** Follows a change of rules, in its transaction. */
  static Future<Void> record(
      SqlConnection transaction, long projectId, RulesDraft draft, Instant now) {
    Tuple added =
        ColumnArrays.of(draft.expectedBytes().entrySet())
            .integer(Map.Entry::getKey)
            .bigint(Map.Entry::getValue)
            .tuple()
            .addLong(projectId)
            .addOffsetDateTime(Sql.time(now));
    Tuple paused =
        ColumnArrays.of(draft.pauses().entrySet())
            .text(pause -> keyOf(pause.getKey()))
            .time(Map.Entry::getValue)
            .tuple()
            .addLong(projectId);
    Tuple dropped = BackfillStore.keys(projectId, draft.droppedDefinitions());
    return Sql.execute(transaction, ADD, added)
        .compose(done -> Sql.execute(transaction, FORGET, dropped))
        .compose(done -> Sql.execute(transaction, PAUSE, paused));
  }

  /** Lists the projects that have automatic rollups. */
  public Future<List<Long>> projects() {
    return database.query(PROJECTS, Tuple.tuple(), row -> row.getLong(0));
  }

  public Future<List<Usage>> usages(long projectId) {
    return database.query(
        OF_PROJECT,
        Tuple.of(projectId),
        row ->
            new Usage(
                row.getInteger(0), row.getLong(1), Sql.instant(row, "used_at"), row.getBoolean(3)));
  }

  public Future<Void> markUsed(long projectId, Collection<Integer> definitions, Instant now) {
    return database.execute(
        MARK_USED, BackfillStore.keys(projectId, definitions).addOffsetDateTime(Sql.time(now)));
  }

  public Future<Boolean> isPaused(long projectId, List<String> dimensions, Instant now) {
    return database
        .count(IS_PAUSED, Tuple.of(projectId, keyOf(dimensions), Sql.time(now)))
        .map(rows -> rows > 0);
  }

  public Future<Void> forgetEndedPauses(Instant now) {
    return database.execute(FORGET_ENDED_PAUSES, Tuple.of(Sql.time(now)));
  }

  /** No dimension's name has a comma. */
  private static String keyOf(List<String> dimensions) {
    return String.join(",", dimensions);
  }
}
