package dev.stackroll.catalog.stacks;

import dev.stackroll.model.Stack;
import dev.stackroll.postgres.ColumnArrays;
import dev.stackroll.postgres.Database;
import dev.stackroll.postgres.Sql;
import io.vertx.core.Future;
import io.vertx.sqlclient.Tuple;
import java.time.Instant;
import java.util.List;

/** Tells the stack copier what it has to do. All lists are in order of id. */
public record StackChanges(Database database) {
  private static final String SELECT = "SELECT " + StackTableMapper.COLUMNS + " FROM stacks WHERE ";

  /** Lists the stacks that changed since they were last copied, deleted ones included. */
  public Future<List<Stack>> dirty(String afterId, int limit) {
    return page("dirty", afterId, limit);
  }

  /** Lists the stacks that belong in a new copy. One with version 0 has counted no event yet. */
  public Future<List<Stack>> live(String afterId, int limit) {
    return page("NOT deleted AND version > 0", afterId, limit);
  }

  /** Lists the deleted stacks that may still have indexed events. */
  public Future<List<Stack>> purgeDue(int limit) {
    return page("purge_due", "", limit);
  }

  public Future<Void> markCopied(List<Stack> stacks) {
    return clearFlag("dirty", stacks);
  }

  public Future<Void> markPurged(List<Stack> stacks) {
    return clearFlag("purge_due", stacks);
  }

  public Future<Void> wakeSnoozed(Instant now) {
    return database.execute(
        """
        UPDATE stacks
        SET status = 'open', snoozed_until = NULL, updated_at = $1, version = version + 1, dirty = true
        WHERE id IN (SELECT id FROM stacks WHERE status = 'snoozed' AND snoozed_until <= $1
                     ORDER BY id FOR UPDATE)
        """,
        Tuple.of(Sql.time(now)));
  }

  private Future<List<Stack>> page(String condition, String afterId, int limit) {
    String sql = SELECT + condition + " AND id > $1 ORDER BY id LIMIT $2";
    return database.query(sql, Tuple.of(afterId, limit), StackTableMapper::read);
  }

  /** A stack that has changed again, or is changing now, keeps its flag for the next pass. */
  private Future<Void> clearFlag(String flag, List<Stack> stacks) {
    if (stacks.isEmpty()) {
      return Future.succeededFuture();
    }
    return database.execute(
        """
        UPDATE stacks SET %s = false
        WHERE id = ANY(ARRAY(
          SELECT held.id FROM unnest($1::text[], $2::bigint[]) AS seen (id, version),
          LATERAL (SELECT id FROM stacks WHERE id = seen.id AND version = seen.version
                   FOR UPDATE SKIP LOCKED) AS held))
        """
            .formatted(flag),
        ColumnArrays.of(stacks).text(Stack::id).bigint(Stack::version).tuple());
  }
}
