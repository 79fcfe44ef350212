package dev.stackroll.maintenance.removal;

import com.google.common.collect.Comparators;
import dev.stackroll.analytics.rules.RetainedData;
import dev.stackroll.model.TimeRange;
import dev.stackroll.model.analytics.AnalyticsRules;
import dev.stackroll.postgres.Database;
import dev.stackroll.postgres.Sql;
import dev.stackroll.search.client.Elasticsearch;
import dev.stackroll.search.condition.Condition;
import dev.stackroll.search.schema.EventColumns;
import io.vertx.sqlclient.Tuple;
import java.time.Duration;
import java.time.Instant;

/** Expires raw events, wherever they are: in the indices, or among the dead letters. */
final class RawEventExpiry {
  private static final String EXPIRED_DEAD_LETTERS =
      "project_id = $1 AND stacked = $2 AND occurred_at < $3 AND arrived_at <= $4";

  /** The project's own rows say where the last sweep ended. */
  private static final String WITH_EXPIRED_USERS =
      RowDeleter.OF_PROJECTS_STACKS
          + " AND granularity IN ('hour', 'day') AND bucket < $2 AND bucket >= (SELECT min(bucket)"
          + " FROM project_users WHERE project_id = $1)";

  private final Elasticsearch elasticsearch;
  private final RowDeleter deleter;
  private final DocumentDeleter documents;

  RawEventExpiry(Database database, Elasticsearch elasticsearch) {
    this.elasticsearch = elasticsearch;
    deleter = new RowDeleter(database);
    documents = new DocumentDeleter(elasticsearch);
  }

  /** An event that is dated ahead waits for its date, even if none are kept. */
  static Instant cutoff(RetainedData kind, AnalyticsRules rules, Instant now) {
    return Comparators.min(kind.in(rules.retention()).cutoff(now), now.plusMillis(1));
  }

  /** What has arrived since {@code now} stays, as it may have come under later rules. */
  void expire(long projectId, AnalyticsRules rules, RetainedData kind, Instant now) {
    Instant cutoff = cutoff(kind, rules, now);
    if (cutoff.equals(TimeRange.EARLIEST)) {
      return;
    }
    deleter.deleteUnlocked(
        "dead_letters",
        EXPIRED_DEAD_LETTERS,
        Tuple.of(projectId, kind == RetainedData.STACKED_EVENTS, Sql.time(cutoff), Sql.time(now)));
    if (kind == RetainedData.STACKED_EVENTS) {
      deleter.deleteUnlocked(
          "release_sessions",
          "project_id = $1 AND started < $2",
          Tuple.of(projectId, Sql.time(cutoff)));
      expireDerivedData(projectId, cutoff);
    }
    documents.delete(
        kind.indexAlias(elasticsearch.names()),
        Condition.all(
            DocumentDeleter.ofProject(projectId),
            DocumentDeleter.upTo(EventColumns.DATE, cutoff.minusMillis(1)),
            DocumentDeleter.upTo(EventColumns.ARRIVAL, now)));
  }

  /** The data that only serves to read raw events faster expires with them. */
  private void expireDerivedData(long projectId, Instant cutoff) {
    deleter.deleteUnlocked(
        "rollup_gaps", "project_id = $1 AND until <= $2", Tuple.of(projectId, Sql.time(cutoff)));
    // A day's bucket is written as UTC midnight, which can be half a day before it starts.
    Tuple expired = Tuple.of(projectId, Sql.time(cutoff.minus(Duration.ofDays(1))));
    deleter.clearUnlocked("stack_rollups", "users", WITH_EXPIRED_USERS, expired);
    deleter.deleteUnlocked("project_users", "project_id = $1 AND bucket < $2", expired);
    documents.delete(
        elasticsearch.names().rollups(),
        Condition.all(
            DocumentDeleter.ofProject(projectId),
            DocumentDeleter.upTo(EventColumns.DATE, cutoff.minusMillis(1))));
  }
}
