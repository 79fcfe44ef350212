package dev.stackroll.alerts.transitions;

import dev.stackroll.alerts.transitions.TransitionNotice.Transition;
import dev.stackroll.model.Keyed;
import dev.stackroll.postgres.ColumnArrays;
import dev.stackroll.postgres.Database;
import dev.stackroll.postgres.Sql;
import io.vertx.core.Future;
import io.vertx.core.json.JsonObject;
import io.vertx.sqlclient.Row;
import io.vertx.sqlclient.SqlConnection;
import io.vertx.sqlclient.Tuple;
import java.util.List;
import java.util.Map;

/** Reads the transitions that the triggers on {@code stacks} have recorded. */
final class TransitionStore {
  /** A busy stack may always be dirty, so it is enough that its copy has reached the total. */
  private static final String SELECT_READABLE =
      """
      SELECT id FROM stack_transitions AS transition
      WHERE total <= ($1::jsonb ->> stack_id)::bigint
         OR (SELECT dirty FROM stacks WHERE stacks.id = transition.stack_id) IS NOT TRUE
      ORDER BY id LIMIT $2
      """;

  private static final String TAKE =
      """
      WITH taken AS (
        DELETE FROM stack_transitions WHERE id = ANY(ARRAY(
          SELECT id FROM stack_transitions WHERE id = ANY($1) FOR UPDATE SKIP LOCKED))
        RETURNING *)
      SELECT kind, project_id, stack_id, title, type, release, taken.total, happened_at
      FROM taken JOIN stacks ON stacks.id = stack_id JOIN projects ON projects.id = project_id
      WHERE NOT stacks.deleted AND NOT projects.deleted
      ORDER BY taken.id
      """;

  private TransitionStore() {}

  /** Gives the ids of the oldest transitions whose stack has reached the lookup index. */
  static Future<List<Long>> findReadable(Database database, Map<String, Long> copiedTotals) {
    var totals = new JsonObject();
    copiedTotals.forEach(totals::put);
    return database.query(
        SELECT_READABLE, Tuple.of(totals, TransitionNotice.MAX_TRANSITIONS), row -> row.getLong(0));
  }

  /** Deletes the transitions and gives them, less those of deleted stacks or of another taker. */
  static Future<List<Transition>> take(SqlConnection transaction, List<Long> ids) {
    return Sql.query(
        transaction, TAKE, ColumnArrays.of(ids).bigint(id -> id).tuple(), TransitionStore::read);
  }

  private static Transition read(Row row) {
    return new Transition(
        Keyed.find(TransitionNotice.Kind.values(), row.getString("kind")).orElseThrow(),
        row.getLong("project_id"),
        row.getString("stack_id"),
        row.getString("title"),
        row.getString("type"),
        row.getString("release"),
        row.getLong("total"),
        Sql.instant(row, "happened_at").toEpochMilli());
  }
}
