package dev.stackroll.catalog.stacks;

import dev.stackroll.model.Stack;
import dev.stackroll.model.query.Page;
import dev.stackroll.postgres.ColumnArrays;
import dev.stackroll.postgres.Database;
import dev.stackroll.postgres.Sql;
import io.vertx.core.Future;
import io.vertx.sqlclient.Tuple;
import java.time.Instant;
import java.util.List;

/**
 * Tells the stack copier what it has to do. All lists are in order of id, and one of large stacks
 * ends before its limit.
 */
public record StackChanges(Database database) {
  private static final String SELECT = "SELECT " + StackTableMapper.COLUMNS + " FROM stacks WHERE ";

  /** Lists the stacks that changed since they were last copied, deleted ones included. */
  public Future<Page<Stack>> dirty(String afterId, int limit) {
    return page("dirty", afterId, limit);
  }

  /** Lists the stacks that belong in a new copy. One with version 0 has counted no event yet. */
  public Future<Page<Stack>> live(String afterId, int limit) {
    return page("NOT deleted AND version > 0", afterId, limit);
  }

  /** Lists the deleted stacks that may still have indexed events. */
  public Future<List<Stack>> purgeDue(int limit) {
    return page("purge_due", "", limit).map(Page::rows);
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

  private Future<Page<Stack>> page(String condition, String afterId, int limit) {
    String sql = SELECT + condition + " AND id > $1 ORDER BY id LIMIT $2";
    return database
        .query(StackTableMapper.upToPageBytes(sql, "id"), Tuple.of(afterId, limit), row -> row)
        .map(
            rows -> {
              List<Stack> stacks = rows.stream().map(StackTableMapper::read).toList();
              boolean mayGoOn = rows.size() == limit || Sql.isCutShort(rows);
              return new Page<>(
                  stacks, null, mayGoOn ? stacks.get(stacks.size() - 1).id() : null, null);
            });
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
