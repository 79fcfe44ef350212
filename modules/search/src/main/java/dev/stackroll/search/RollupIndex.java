package dev.stackroll.search;

import static io.vertx.core.http.HttpMethod.GET;
import static io.vertx.core.http.HttpMethod.PUT;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.stackroll.catalog.Database;
import dev.stackroll.rollup.RollupGaps;
import dev.stackroll.rollup.UncopiedRollups;
import dev.stackroll.rollup.UncopiedRollups.Change;
import dev.stackroll.search.schema.RollupColumns;
import io.vertx.core.Future;
import java.time.Instant;
import java.util.Iterator;
import org.jspecify.annotations.Nullable;

/**
 * A copy of the stacks' hour and day rows, for ES|QL to rank. No read waits for it: a bucket with
 * an uncopied row is read from narrower rows or raw events. So a row is left alone until its bucket
 * has ended, and is mostly written once.
 */
final class RollupIndex {
  private static final int BATCH = 5_000;

  private final Elasticsearch elasticsearch;
  private final IndexNames names;
  private final UncopiedRollups uncopied;
  private final RollupGaps gaps;
  private boolean stopped;

  RollupIndex(Elasticsearch elasticsearch, Database database) {
    this.elasticsearch = elasticsearch;
    names = elasticsearch.names();
    uncopied = new UncopiedRollups(database);
    gaps = new RollupGaps(database);
  }

  Future<Void> createIfMissing() {
    return elasticsearch
        .send(GET, "/" + names.rollups() + "/_alias", null)
        .compose(
            reply ->
                reply.status() == 404
                    ? gaps.addHistory().compose(added -> create())
                    : Future.succeededFuture());
  }

  /** Copies the changed rows of the buckets that have ended. */
  Future<Void> copyChanges(Instant now) {
    return uncopied.backlogs(now).compose(backlogs -> copy(backlogs.iterator()));
  }

  /** Ends a long pass after its present batch. */
  void stop() {
    stopped = true;
  }

  private Future<Void> create() {
    ObjectNode definition =
        Indices.sharded(RollupColumns.TABLE.mapping(), elasticsearch.settings(), names.rollups());
    return elasticsearch.call(PUT, "/" + names.rollupsVersion(), definition).mapEmpty();
  }

  private Future<Void> copy(Iterator<UncopiedRollups.Backlog> backlogs) {
    return backlogs.hasNext() && !stopped
        ? copy(backlogs.next(), null).compose(copied -> copy(backlogs))
        : Future.succeededFuture();
  }

  private Future<Void> copy(UncopiedRollups.Backlog backlog, @Nullable Change after) {
    if (stopped) {
      return Future.succeededFuture();
    }
    // The notes are cleared after the refresh, so that a bucket without one is wholly visible.
    return uncopied
        .page(backlog, after, BATCH)
        .compose(
            batch ->
                batch.isEmpty()
                    ? Future.succeededFuture()
                    : elasticsearch
                        .bulkOrFail(
                            batch.stream().filter(row -> row.total() > 0).map(this::item).toList(),
                            "&require_alias=true&refresh=true")
                        .compose(written -> uncopied.markCopied(batch))
                        .compose(
                            marked ->
                                batch.size() < BATCH
                                    ? Future.succeededFuture()
                                    : copy(backlog, batch.get(BATCH - 1))));
  }

  private BulkItem item(Change row) {
    String id =
        row.bucket().granularity() + row.bucket().start().getEpochSecond() + "-" + row.stackId();
    return BulkItem.indexVersion(
        names.rollups(), id, row.total(), RollupColumns.TABLE.document(row));
  }
}
