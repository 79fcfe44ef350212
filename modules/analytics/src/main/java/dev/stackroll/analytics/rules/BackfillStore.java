package dev.stackroll.analytics.rules;

import com.google.common.collect.Maps;
import dev.stackroll.analytics.rules.BackfillProgress.Place;
import dev.stackroll.catalog.projects.AnalyticsRulesStore;
import dev.stackroll.catalog.projects.AnalyticsRulesStore.VersionKey;
import dev.stackroll.model.Problem;
import dev.stackroll.model.Text;
import dev.stackroll.model.analytics.AnalyticsRules;
import dev.stackroll.model.analytics.RollupDefinition.Coverage;
import dev.stackroll.postgres.ColumnArrays;
import dev.stackroll.postgres.Database;
import dev.stackroll.postgres.Sql;
import io.vertx.core.Future;
import io.vertx.sqlclient.Row;
import io.vertx.sqlclient.SqlConnection;
import io.vertx.sqlclient.Tuple;
import java.time.Instant;
import java.util.Collection;
import java.util.List;
import java.util.Map;

/** Stores the progress of each backfill. It may be used from any verticle. */
public record BackfillStore(Database database) {
  private static final int MAX_FAILURE_CHARS = 1_000;

  private static final String BEGIN =
      """
      INSERT INTO backfills (project_id, definition, tracked_from, stacked_from, started_at)
      SELECT $2, unnest($1::integer[]), $3, $4, $5
      """;
  private static final String END =
      "DELETE FROM backfills WHERE definition = ANY($1) AND project_id = $2";
  private static final String QUEUE_DROPPED =
      "INSERT INTO dropped_definitions (definition, project_id) SELECT unnest($1::integer[]), $2";
  private static final String ALL_OLDEST_FIRST =
      """
      SELECT backfills.* FROM backfills JOIN projects ON id = project_id
      WHERE NOT deleted ORDER BY started_at, definition
      """;

  /** This is one statement, so that the backfills belong to that version of the rules. */
  private static final String OF_PROJECT =
      """
      SELECT rules_version, backfills.* FROM projects LEFT JOIN backfills ON project_id = id
      WHERE id = $1 AND NOT deleted
      """;

  private static final String ADVANCE =
      """
      UPDATE backfills SET revision = revision + 1, failure = NULL,
        events_done = events_done + $4, after_date = $5, after_id = $6
      WHERE project_id = $1 AND definition = $2 AND revision = $3
      """;
  private static final String RECORD_TOTAL =
      "UPDATE backfills SET events_total = $3, failure = NULL WHERE project_id = $1 AND definition"
          + " = $2";
  private static final String RECORD_FAILURE =
      "UPDATE backfills SET failure = $2 WHERE project_id = $1";
  private static final String DISCARD_READS =
      "UPDATE backfills SET revision = revision + 1 WHERE project_id = $1";

  /** A project's rules at one moment, and its backfills by the id of their definition. */
  public record RulesAndBackfills(AnalyticsRules rules, Map<Integer, BackfillProgress> backfills) {}

  static Future<Void> begin(
      SqlConnection transaction, long projectId, RulesDraft draft, Instant now) {
    Coverage from = draft.rawEventsCompleteFrom();
    Tuple arguments =
        keys(projectId, draft.definitionsToBackfill())
            .addOffsetDateTime(Sql.time(from.tracked()))
            .addOffsetDateTime(Sql.time(from.stacked()))
            .addOffsetDateTime(Sql.time(now));
    return Sql.execute(transaction, BEGIN, arguments);
  }

  /** A step that is under way commits nothing after this. */
  static Future<Void> end(SqlConnection transaction, long projectId, List<Integer> definitions) {
    return Sql.execute(transaction, END, keys(projectId, definitions));
  }

  /** Ends the backfills of dropped definitions, and queues the deletion of their rows. */
  static Future<?> drop(SqlConnection transaction, long projectId, List<Integer> definitions) {
    return end(transaction, projectId, definitions)
        .compose(ended -> Sql.execute(transaction, QUEUE_DROPPED, keys(projectId, definitions)));
  }

  static Tuple keys(long projectId, Collection<Integer> definitions) {
    return ColumnArrays.of(definitions).integer(id -> id).tuple().addLong(projectId);
  }

  public Future<RulesAndBackfills> rulesAndBackfills(long projectId, AnalyticsRulesStore rules) {
    return database
        .query(OF_PROJECT, Tuple.of(projectId), row -> row)
        .compose(
            rows -> {
              if (rows.isEmpty()) {
                throw AnalyticsRulesStore.noSuchProject(projectId);
              }
              var key = new VersionKey(projectId, rows.get(0).getInteger("rules_version"));
              return rules
                  .version(key)
                  .map(version -> new RulesAndBackfills(version, byDefinition(rows)));
            });
  }

  /**
   * Call this once erased events can no longer be found. A step that has read them then reads
   * again.
   */
  public Future<Void> discardReads(long projectId) {
    return database.execute(DISCARD_READS, Tuple.of(projectId));
  }

  public Future<List<BackfillProgress>> all() {
    return database.query(ALL_OLDEST_FIRST, Tuple.tuple(), BackfillStore::read);
  }

  public Future<Void> recordTotal(BackfillProgress backfill, long events) {
    return database.execute(RECORD_TOTAL, key(backfill).addLong(events));
  }

  /** A project's backfills share their steps, so a failure holds up all of them. */
  public Future<Void> recordFailure(long projectId, String why) {
    return database.execute(
        RECORD_FAILURE, Tuple.of(projectId, Text.storable(Text.truncate(why, MAX_FAILURE_CHARS))));
  }

  /**
   * Fails with a conflict unless the stored backfill is still at the given revision. This is what
   * counts each event once.
   */
  public static Future<?> advance(
      SqlConnection transaction, BackfillProgress backfill, int events, Place last) {
    Tuple arguments =
        key(backfill)
            .addLong(backfill.revision())
            .addLong((long) events)
            .addOffsetDateTime(Sql.time(last.date()))
            .addString(last.id());
    var overtaken = new Problem(Problem.Code.CONFLICT, "The backfill has moved on, or ended.");
    return Sql.count(transaction, ADVANCE, arguments)
        .expecting(Sql.require(moved -> moved == 1, overtaken));
  }

  private static Tuple key(BackfillProgress backfill) {
    return Tuple.tuple().addLong(backfill.projectId()).addInteger(backfill.definition());
  }

  private static Map<Integer, BackfillProgress> byDefinition(List<Row> rows) {
    return Maps.uniqueIndex(
        rows.stream()
            .filter(row -> row.getValue("definition") != null)
            .map(BackfillStore::read)
            .toList(),
        BackfillProgress::definition);
  }

  private static BackfillProgress read(Row row) {
    Instant after = Sql.optionalInstant(row, "after_date");
    return new BackfillProgress(
        row.getLong("project_id"),
        row.getInteger("definition"),
        Sql.instant(row, "started_at"),
        new Coverage(Sql.instant(row, "tracked_from"), Sql.instant(row, "stacked_from")),
        row.getLong("events_total"),
        row.getLong("events_done"),
        after == null ? null : new Place(after, row.getString("after_id")),
        row.getLong("revision"),
        row.getString("failure"));
  }
}
