package dev.stackroll.search.copier;

import co.elastic.clients.elasticsearch.indices.CreateIndexRequest;
import dev.stackroll.postgres.Database;
import dev.stackroll.rollup.coverage.RollupGaps;
import dev.stackroll.rollup.coverage.UncopiedRollups;
import dev.stackroll.rollup.coverage.UncopiedRollups.ChangedRow;
import dev.stackroll.search.client.BulkItem;
import dev.stackroll.search.client.Elasticsearch;
import dev.stackroll.search.client.IndexNames;
import dev.stackroll.search.format.IndexFormat;
import dev.stackroll.search.format.IndexLayouts;
import dev.stackroll.search.format.StoredIndex;
import dev.stackroll.search.schema.RollupColumns;
import io.vertx.core.Future;
import java.time.Instant;
import java.util.Iterator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A copy of the stacks' hour and day rows, for ES|QL to rank. No read waits for it: a bucket with
 * an uncopied row is read from narrower rows or raw events. So a row is left alone until its bucket
 * has ended, and is mostly written once.
 */
public final class StackRollupIndex {
  private static final int BATCH_SIZE = 5_000;

  private final Elasticsearch elasticsearch;
  private final IndexNames names;
  private final UncopiedRollups uncopied;
  private final RollupGaps gaps;
  private boolean stopped;

  public StackRollupIndex(Elasticsearch elasticsearch, Database database) {
    this.elasticsearch = elasticsearch;
    names = elasticsearch.names();
    uncopied = new UncopiedRollups(database);
    gaps = new RollupGaps(database);
  }

  /** A new index lacks all earlier rows, so reads must take those times from raw events. */
  public Future<Void> createIfMissing() {
    return StoredIndex.list(elasticsearch, List.of(names.rollups()))
        .compose(
            indices ->
                indices.isEmpty()
                    ? gaps.addAllHistory().compose(added -> create())
                    : Future.succeededFuture());
  }

  /** Copies the changed rows of the buckets that have ended. */
  Future<Void> copyChanges(Instant now) {
    return uncopied.backlogs(now).compose(backlogs -> copyBacklogs(backlogs.iterator()));
  }

  /** Ends a long copy after its present batch. */
  void stop() {
    stopped = true;
  }

  private Future<Void> create() {
    CreateIndexRequest request =
        new CreateIndexRequest.Builder()
            .index(names.rollupsIndex())
            .settings(IndexLayouts.sharded(elasticsearch.settings()))
            .mappings(IndexFormat.CURRENT.rollupMapping())
            .aliases(names.rollups(), plain -> plain)
            .build();
    return elasticsearch.call(client -> client.indices().create(request)).mapEmpty();
  }

  private Future<Void> copyBacklogs(Iterator<UncopiedRollups.Backlog> backlogs) {
    return backlogs.hasNext() && !stopped
        ? copyBacklog(backlogs.next(), null).compose(copied -> copyBacklogs(backlogs))
        : Future.succeededFuture();
  }

  private Future<Void> copyBacklog(UncopiedRollups.Backlog backlog, @Nullable ChangedRow after) {
    if (stopped) {
      return Future.succeededFuture();
    }
    return uncopied
        .page(backlog, after, BATCH_SIZE)
        .compose(batch -> copyBatch(batch).map(batch))
        .compose(
            batch ->
                batch.size() < BATCH_SIZE
                    ? Future.succeededFuture()
                    : copyBacklog(backlog, batch.get(BATCH_SIZE - 1)));
  }

  /** Rows are marked after the refresh, so that a bucket with no uncopied row is wholly visible. */
  private Future<Void> copyBatch(List<ChangedRow> batch) {
    if (batch.isEmpty()) {
      return Future.succeededFuture();
    }
    List<BulkItem> items = batch.stream().filter(row -> row.total() > 0).map(this::item).toList();
    return elasticsearch
        .bulkOrFail(Elasticsearch.refreshingBulk().requireAlias(true), items)
        .compose(written -> uncopied.markCopied(batch));
  }

  private BulkItem item(ChangedRow row) {
    String id =
        row.bucket().granularity() + row.bucket().start().getEpochSecond() + "-" + row.stackId();
    return BulkItem.indexVersion(
        names.rollups(), id, row.total(), RollupColumns.TABLE.document(row));
  }
}
