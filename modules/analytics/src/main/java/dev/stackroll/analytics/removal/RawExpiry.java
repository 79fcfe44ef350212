package dev.stackroll.analytics.removal;

import dev.stackroll.catalog.Database;
import dev.stackroll.catalog.Sql;
import dev.stackroll.model.TimeRange;
import dev.stackroll.model.analytics.Rules;
import dev.stackroll.search.Elasticsearch;
import dev.stackroll.search.condition.Condition;
import dev.stackroll.search.schema.EventColumns;
import io.vertx.sqlclient.Tuple;
import java.time.Duration;
import java.time.Instant;

/** Expires raw events, wherever they are: in the indices, or among the dead letters. */
final class RawExpiry {
  private static final String EXPIRED_LETTERS =
      "project_id = $1 AND stacked = $2 AND occurred_at < $3 AND arrived_at <= $4";

  /** The project's own rows say where the last sweep ended. */
  private static final String WITH_EXPIRED_USERS =
      Tables.OF_PROJECTS_STACKS
          + " AND granularity IN ('hour', 'day') AND bucket < $2 AND bucket >= (SELECT min(bucket)"
          + " FROM project_users WHERE project_id = $1)";

  private final Elasticsearch elasticsearch;
  private final Tables tables;
  private final Documents documents;

  RawExpiry(Database database, Elasticsearch elasticsearch) {
    this.elasticsearch = elasticsearch;
    tables = new Tables(database);
    documents = new Documents(elasticsearch);
  }

  /** What has arrived since {@code now} stays, as it may have come under later rules. */
  void expire(long projectId, Rules rules, RawKind kind, Instant now) {
    Instant cutoff = kind.cutoff(rules, now);
    if (cutoff.equals(TimeRange.EARLIEST)) {
      return;
    }
    tables.deleteFree(
        "dead_letters",
        EXPIRED_LETTERS,
        Tuple.of(projectId, kind == RawKind.STACKED, Sql.time(cutoff), Sql.time(now)));
    if (kind == RawKind.STACKED) {
      tables.deleteFree(
          "release_sessions",
          "project_id = $1 AND started < $2",
          Tuple.of(projectId, Sql.time(cutoff)));
      expireStandIns(projectId, cutoff);
    }
    documents.delete(
        kind.alias(elasticsearch.names()),
        Condition.all(
            Documents.ofProject(projectId),
            Documents.upTo(EventColumns.DATE, cutoff.minusMillis(1)),
            Documents.upTo(EventColumns.ARRIVAL, now)));
  }

  /** What only serves to read raw events faster goes with them. */
  private void expireStandIns(long projectId, Instant cutoff) {
    tables.deleteFree(
        "rollup_gaps", "project_id = $1 AND until <= $2", Tuple.of(projectId, Sql.time(cutoff)));
    // A day's bucket is written as UTC midnight, which can be half a day before it starts.
    Tuple expired = Tuple.of(projectId, Sql.time(cutoff.minus(Duration.ofDays(1))));
    tables.clearFree("stack_rollups", "users", WITH_EXPIRED_USERS, expired);
    tables.deleteFree("project_users", "project_id = $1 AND bucket < $2", expired);
    documents.delete(
        elasticsearch.names().rollups(),
        Condition.all(
            Documents.ofProject(projectId),
            Documents.upTo(EventColumns.DATE, cutoff.minusMillis(1))));
  }
}
