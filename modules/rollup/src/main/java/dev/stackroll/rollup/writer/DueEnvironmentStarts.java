package dev.stackroll.rollup.writer;

import dev.stackroll.model.EnvironmentStart;
import dev.stackroll.postgres.ColumnArrays;
import dev.stackroll.postgres.Database;
import dev.stackroll.postgres.Sql;
import dev.stackroll.rollup.rows.EnvironmentStarts;
import io.vertx.core.Future;
import io.vertx.sqlclient.Row;
import io.vertx.sqlclient.Tuple;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Completes how the stacks of an earlier release began in each environment. */
public record DueEnvironmentStarts(Database database) {
  /** A stack whose starts lack its events from before the upgrade. */
  public record DueStack(String id, long total, Instant firstOccurrence) {}

  private static final String SOME =
      """
      SELECT id, total, first_occurrence FROM stacks
      WHERE environment_starts_due ORDER BY id LIMIT $1
      """;

  private static final String LOCK =
      """
      SELECT id, environment_starts FROM stacks
      WHERE id = ANY($1) AND environment_starts_due ORDER BY id FOR NO KEY UPDATE
      """;

  private static final String STORE =
      """
      UPDATE stacks
      SET environment_starts = starts, environment_starts_due = false, version = version + 1, dirty = true
      FROM unnest($1::text[], $2::text[]) AS whole (id, starts) WHERE stacks.id = ANY(ARRAY[whole.id])
      """;

  public Future<List<DueStack>> some(int limit) {
    return database.query(
        SOME,
        Tuple.of(limit),
        row ->
            new DueStack(
                row.getString("id"), row.getLong("total"), Sql.instant(row, "first_occurrence")));
  }

  /**
   * Adds the starts that were found to those that the writers have stored since the upgrade.
   *
   * @param found has no entry for a stack whose starts can no longer be known
   */
  public Future<Void> complete(List<DueStack> stacks, Map<String, List<EnvironmentStart>> found) {
    Tuple ids = ColumnArrays.of(stacks).text(DueStack::id).tuple();
    return database.transaction(
        transaction ->
            Sql.query(transaction, LOCK, ids, row -> row)
                .map(
                    locked ->
                        ColumnArrays.of(locked)
                            .text(row -> row.getString("id"))
                            .text(row -> sum(row, found.get(row.getString("id")))))
                .compose(columns -> Sql.execute(transaction, STORE, columns.tuple())));
  }

  private static @Nullable String sum(Row stored, @Nullable List<EnvironmentStart> found) {
    List<EnvironmentStart> since =
        EnvironmentStart.listFrom(stored.getString("environment_starts"));
    return found == null ? null : EnvironmentStart.toJson(EnvironmentStarts.plus(since, found));
  }
}
