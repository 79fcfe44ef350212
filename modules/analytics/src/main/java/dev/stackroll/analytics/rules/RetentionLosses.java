package dev.stackroll.analytics.rules;

import dev.stackroll.analytics.rules.RuleChanges.Change;
import dev.stackroll.ingest.WritePath;
import dev.stackroll.messaging.StoreWatch;
import dev.stackroll.model.Problem;
import dev.stackroll.postgres.Database;
import dev.stackroll.postgres.Sql;
import dev.stackroll.search.QueryLimits;
import dev.stackroll.search.client.Elasticsearch;
import dev.stackroll.search.client.Searches;
import dev.stackroll.search.condition.Condition;
import dev.stackroll.search.query.EsqlRunner;
import dev.stackroll.search.schema.EventColumns;
import io.vertx.core.Future;
import io.vertx.sqlclient.Tuple;
import java.time.Clock;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.stream.Stream;

/**
 * Finds out what a shorter retention would remove, and changes nothing. It may be used from any
 * verticle.
 */
public record RetentionLosses(
    Database database,
    Elasticsearch elasticsearch,
    StoreWatch elasticsearchWatch,
    WritePath writePath,
    QueryLimits queryLimits,
    Clock clock) {
  /** Numbers of raw events. One that stands for several occurrences counts once. */
  public record Events(long stacked, long tracked) {}

  /** Elasticsearch takes no more values in one condition. Any further stacks are soon purged. */
  private static final int MAX_DELETED_STACKS = 65_536;

  private static final String DELETED_STACKS =
      "SELECT id FROM stacks WHERE purge_due AND project_id = $1 LIMIT " + MAX_DELETED_STACKS;
  private static final String COUNT_DEAD_LETTERS =
      """
      SELECT count(*) FROM dead_letters
      WHERE project_id = $1 AND stacked = $2 AND occurred_at >= $3 AND occurred_at < $4
      """;

  /** Lists the kinds of rollup row that the change keeps for a shorter time. */
  public static List<RetainedData> rows(Change change) {
    return Stream.of(RetainedData.values())
        .filter(kind -> !kind.isRaw() && shortens(change, kind))
        .toList();
  }

  /** Counts among all events that were acknowledged before the call, dead letters included. */
  public Future<Events> events(long projectId, Change change) {
    if (!shortens(change, RetainedData.STACKED_EVENTS)
        && !shortens(change, RetainedData.TRACKED_EVENTS)) {
      return Future.succeededFuture(new Events(0, 0));
    }
    return flush()
        .compose(flushed -> count(projectId, change, RetainedData.STACKED_EVENTS))
        .compose(
            stacked ->
                count(projectId, change, RetainedData.TRACKED_EVENTS)
                    .map(tracked -> new Events(stacked, tracked)));
  }

  private static boolean shortens(Change change, RetainedData kind) {
    return kind.isLengthened(change.after().retention(), change.before().retention());
  }

  /** It waits no longer than a read may take, since a change of rules is held up meanwhile. */
  private Future<Void> flush() {
    var late =
        new Problem(
            Problem.Code.STORAGE_FAILURE,
            "Some events still wait to be indexed, so they cannot be counted. Try again shortly.");
    return elasticsearchWatch
        .untilDown(writePath::flush)
        .timeout(queryLimits.timeout().toMillis(), TimeUnit.MILLISECONDS)
        .recover(
            failure -> Future.failedFuture(failure instanceof TimeoutException ? late : failure));
  }

  private Future<Long> count(long projectId, Change change, RetainedData kind) {
    if (!shortens(change, kind)) {
      return Future.succeededFuture(0L);
    }
    Instant now = clock.instant();
    Instant from = kind.in(change.before().retention()).cutoff(now);
    Instant until = kind.in(change.after().retention()).cutoff(now);
    boolean stacked = kind == RetainedData.STACKED_EVENTS;
    Condition expiring =
        Condition.all(
            Condition.is(EventColumns.PROJECT, Long.toString(projectId)),
            Condition.between(EventColumns.DATE, from.toEpochMilli(), until.toEpochMilli() - 1));
    Tuple letters = Tuple.of(projectId, stacked, Sql.time(from), Sql.time(until));
    return (stacked ? ofLiveStacks(projectId) : Future.succeededFuture(Condition.always()))
        .compose(live -> countIndexed(kind, Condition.all(expiring, live)))
        .compose(
            indexed -> database.query(COUNT_DEAD_LETTERS, letters, row -> indexed + row.getLong(0)))
        .map(total -> total.get(0));
  }

  /** The events of a deleted stack are gone from every read before they leave the index. */
  private Future<Condition> ofLiveStacks(long projectId) {
    return database
        .query(DELETED_STACKS, Tuple.of(projectId), row -> row.getString(0))
        .map(deleted -> Condition.not(Condition.oneOf(EventColumns.STACK, deleted)));
  }

  private Future<Long> countIndexed(RetainedData kind, Condition condition) {
    String alias = kind.indexAlias(elasticsearch.names());
    return new EsqlRunner(elasticsearch, queryLimits.timeout())
        .search(search -> Searches.counting(search, alias, condition))
        .map(Searches::totalOf);
  }
}
