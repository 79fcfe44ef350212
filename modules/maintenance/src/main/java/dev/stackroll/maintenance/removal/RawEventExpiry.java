package dev.stackroll.maintenance.removal;

import com.google.common.collect.Comparators;
import dev.stackroll.analytics.rules.RetainedData;
import dev.stackroll.model.TimeRange;
import dev.stackroll.model.analytics.AnalyticsRules;
import dev.stackroll.postgres.Sql;
import dev.stackroll.search.client.IndexNames;
import dev.stackroll.search.condition.Condition;
import dev.stackroll.search.documents.DocumentRemover;
import dev.stackroll.search.schema.EventColumns;
import io.vertx.sqlclient.Tuple;
import java.time.Duration;
import java.time.Instant;
import java.util.List;

/** Expires raw events, wherever they are: in the indices, or among the dead letters. */
record RawEventExpiry(RowDeleter deleter, DocumentDeleter documents, IndexNames names) {
  /** No request stays on its way for this long, so an erased event then needs no marker. */
  private static final Duration MARKER_LIFE = Duration.ofDays(30);

  private static final String EXPIRED_DEAD_LETTERS =
      "project_id = $1 AND stacked = $2 AND occurred_at < $3 AND arrived_at <= $4";

  /** The project's own rows say where the last sweep ended. */
  private static final String WITH_EXPIRED_USERS =
      RowDeleter.OF_PROJECTS_STACKS
          + " AND granularity IN ('hour', 'day') AND bucket < $2 AND bucket >= (SELECT min(bucket)"
          + " FROM project_users WHERE project_id = $1)";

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
    boolean stacked = kind == RetainedData.STACKED_EVENTS;
    Tuple letters = Tuple.of(projectId, stacked, Sql.time(cutoff), Sql.time(now));
    deleter.deleteUnlocked("dead_letters", EXPIRED_DEAD_LETTERS, letters);
    Condition expired =
        Condition.all(
            DocumentDeleter.ofProject(projectId),
            DocumentDeleter.upTo(EventColumns.DATE, cutoff.minusMillis(1)));
    if (stacked) {
      expireDerivedRows(projectId, cutoff);
      documents.delete(names.rollups(), expired);
    }
    Condition arrivedEarlier = DocumentDeleter.upTo(EventColumns.ARRIVAL, now);
    documents.delete(kind.indexAlias(names), Condition.all(expired, arrivedEarlier));
  }

  void expireMarkers(Instant now) {
    documents.delete(names.rawEvents(), DocumentRemover.markersUpTo(now.minus(MARKER_LIFE)));
  }

  /** What is known of sessions, or only serves to read raw events faster, expires with them. */
  private void expireDerivedRows(long projectId, Instant cutoff) {
    Tuple upToCutoff = Tuple.of(projectId, Sql.time(cutoff));
    deleter.deleteUnlocked("release_sessions", "project_id = $1 AND started < $2", upToCutoff);
    deleter.deleteUnlocked("rollup_gaps", "project_id = $1 AND until <= $2", upToCutoff);
    // A day's bucket is written as UTC midnight, which can be half a day before it starts.
    Tuple expired = Tuple.of(projectId, Sql.time(cutoff.minus(Duration.ofDays(1))));
    // The copier stores facets only beside users, so those go first.
    for (String column : List.of("users", "facet_ids", "facet_users")) {
      deleter.clearUnlocked("stack_rollups", column, WITH_EXPIRED_USERS, expired);
    }
    deleter.deleteUnlocked("project_users", "project_id = $1 AND bucket < $2", expired);
  }
}
