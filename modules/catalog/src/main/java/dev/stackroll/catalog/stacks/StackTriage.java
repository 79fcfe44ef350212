package dev.stackroll.catalog.stacks;

import dev.stackroll.model.Problem;
import dev.stackroll.model.ProjectScope;
import dev.stackroll.model.StackStatus;
import dev.stackroll.postgres.Database;
import dev.stackroll.postgres.Sql;
import io.vertx.core.Future;
import io.vertx.sqlclient.SqlConnection;
import io.vertx.sqlclient.Tuple;
import java.time.Clock;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;

/**
 * Stores what people decide about stacks. Each change answers with the ids of the stacks that it
 * found, in order, and leaves their rows dirty for the copier.
 */
public record StackTriage(Database database, Clock clock) {
  /** Names the stacks to change. Those that are deleted or outside the scope are not found. */
  public record Target(ProjectScope scope, List<String> ids) {}

  /** Links are bounded because they travel with the stack in every list and in the lookup index. */
  private static final int MAX_LINKS = 50;

  // This locks in order of id, as the rollup writers do, so that neither can deadlock the other.
  private static final String LOCK =
      """
      SELECT id FROM stacks
      WHERE id = ANY($1) AND %s AND ($2::bigint[] IS NULL OR project_id = ANY($2))
      ORDER BY id FOR UPDATE
      """
          .formatted(Stacks.LIVE);

  private static final String UPDATE =
      "UPDATE stacks SET version = version + 1, dirty = true, updated_at = $2, %s WHERE id = ANY($1)";

  public Future<List<String>> markFixed(Target target, @Nullable String release) {
    return change(
        target,
        "status = 'fixed', fixed_at = $2, fixed_in_release = $3, snoozed_until = NULL",
        Tuple.tuple().addString(release));
  }

  public Future<List<String>> snooze(Target target, Instant until) {
    return change(
        target,
        "status = 'snoozed', fixed_at = NULL, fixed_in_release = NULL, snoozed_until = $3",
        Tuple.of(Sql.time(until)));
  }

  /** Sets a status that needs no more than its name: open, fixed, ignored or discarded. */
  public Future<List<String>> setStatus(Target target, StackStatus status) {
    return switch (status) {
      case FIXED -> markFixed(target, null);
      case OPEN, IGNORED, DISCARDED ->
          change(
              target,
              "status = $3, fixed_at = NULL, fixed_in_release = NULL, snoozed_until = NULL",
              Tuple.of(status.key()));
      case SNOOZED, REGRESSED -> throw new IllegalArgumentException("Cannot set " + status);
    };
  }

  public Future<List<String>> setCritical(Target target, boolean critical) {
    return change(target, "critical = $3", Tuple.of(critical));
  }

  /** Adding a link again changes nothing. */
  public Future<List<String>> addLink(Target target, String url) {
    String append =
        "links = CASE WHEN $3::text = ANY(links) THEN links ELSE array_append(links, $3) END";
    return withLocked(
        target,
        (transaction, ids) ->
            update(transaction, ids, append, Tuple.of(url))
                .compose(updated -> checkLinkCount(transaction, ids)));
  }

  public Future<List<String>> removeLink(Target target, String url) {
    return change(target, "links = array_remove(links, $3::text)", Tuple.of(url));
  }

  /** Leaves a tombstone with none of the user's text. The copier then purges the events. */
  public Future<List<String>> delete(Target target) {
    String dropRollups = "DELETE FROM stack_rollups WHERE stack_id = ANY($1)";
    String tombstone =
        """
        deleted = true, purge_due = true, title = '', signature = '{}', tags = '{}', links = '{}',
        status = 'open', fixed_at = NULL, fixed_in_release = NULL, snoozed_until = NULL,
        environment_starts = NULL, environment_starts_due = false
        """;
    return withLocked(
        target,
        (transaction, ids) ->
            update(transaction, ids, tombstone, Tuple.tuple())
                .compose(updated -> Sql.execute(transaction, dropRollups, tupleOf(ids))));
  }

  private Future<List<String>> change(Target target, String assignments, Tuple values) {
    return withLocked(target, (transaction, ids) -> update(transaction, ids, assignments, values));
  }

  private Future<List<String>> withLocked(
      Target target, BiFunction<SqlConnection, List<String>, Future<?>> work) {
    List<Long> projectIds = target.scope().projectIds();
    Tuple wanted =
        tupleOf(target.ids())
            .addArrayOfLong(projectIds == null ? null : projectIds.toArray(Long[]::new));
    return database.transaction(
        transaction ->
            Sql.query(transaction, LOCK, wanted, row -> row.getString("id"))
                .compose(ids -> work.apply(transaction, ids).map(ids)));
  }

  /** In the assignments, {@code $2} is the present, and the values start at {@code $3}. */
  private Future<?> update(
      SqlConnection transaction, List<String> ids, String assignments, Tuple values) {
    OffsetDateTime now = Sql.time(clock.instant().truncatedTo(ChronoUnit.MILLIS));
    Tuple arguments = tupleOf(ids).addOffsetDateTime(now);
    for (int i = 0; i < values.size(); i++) {
      arguments.addValue(values.getValue(i));
    }
    return Sql.execute(transaction, UPDATE.formatted(assignments), arguments);
  }

  private static Future<?> checkLinkCount(SqlConnection transaction, List<String> ids) {
    String sql = "SELECT FROM stacks WHERE id = ANY($1) AND cardinality(links) > $2";
    String full = "A stack holds at most %d links. Remove one first.".formatted(MAX_LINKS);
    return Sql.count(transaction, sql, tupleOf(ids).addInteger(MAX_LINKS))
        .expecting(
            Sql.require(overfull -> overfull == 0, new Problem(Problem.Code.CONFLICT, full)));
  }

  private static Tuple tupleOf(List<String> ids) {
    return Tuple.tuple().addArrayOfString(ids.toArray(String[]::new));
  }
}
