package dev.stackroll.search.copier;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Lists;
import dev.stackroll.postgres.Database;
import dev.stackroll.rollup.coverage.RollupGaps;
import dev.stackroll.rollup.coverage.UncopiedRollups;
import dev.stackroll.rollup.coverage.UncopiedRollups.ChangedRow;
import dev.stackroll.search.client.BulkItem;
import dev.stackroll.search.client.Elasticsearch;
import dev.stackroll.search.client.IndexNames;
import dev.stackroll.search.schema.RollupColumns;
import dev.stackroll.search.schema.RollupColumns.Document;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import java.time.Instant;
import java.util.Iterator;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Copies the stacks' hour and day rows, whole and divided into facets, for ES|QL to rank. No read
 * waits for it: a bucket with an uncopied row is read from narrower rows or raw events. So a row is
 * left alone until its bucket has ended, and is mostly written once.
 */
final class StackRollupCopier {
  private static final int BATCH_SIZE = 5_000;

  private final Elasticsearch elasticsearch;
  private final IndexNames names;
  private final UncopiedRollups uncopied;
  private final RollupGaps gaps;
  private Future<?> latestBatch = Future.succeededFuture();
  private boolean stopped;

  StackRollupCopier(Elasticsearch elasticsearch, Database database) {
    this.elasticsearch = elasticsearch;
    names = elasticsearch.names();
    uncopied = new UncopiedRollups(database);
    gaps = new RollupGaps(database);
  }

  /** Copies the changed rows of the buckets that have ended. */
  Future<Void> copyChanges(Instant now) {
    return uncopied.backlogs(now).compose(backlogs -> copyBacklogs(backlogs.iterator()));
  }

  /** Completes when nothing that has been read so far can still be written. */
  Future<Void> batchUnderWay() {
    return latestBatch.<Void>mapEmpty().otherwiseEmpty();
  }

  /** Ends a long copy after its present portion. */
  void stop() {
    stopped = true;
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
    Future<List<ChangedRow>> copied =
        uncopied.page(backlog, after, BATCH_SIZE).compose(batch -> copyBatch(batch).map(batch));
    latestBatch = copied;
    return copied.compose(
        batch ->
            batch.size() < BATCH_SIZE
                ? Future.succeededFuture()
                : copyBacklog(backlog, batch.get(BATCH_SIZE - 1)));
  }

  /** An event is indexed before a row counts it, so after a refresh the rows' events are found. */
  private Future<Void> copyBatch(List<ChangedRow> batch) {
    return batch.isEmpty()
        ? Future.succeededFuture()
        : elasticsearch.refresh(names.events()).compose(refreshed -> copyInPortions(batch));
  }

  private Future<Void> copyInPortions(List<ChangedRow> rows) {
    if (rows.isEmpty() || stopped) {
      return Future.succeededFuture();
    }
    List<ChangedRow> portion = RowDivider.firstPortionOf(rows);
    return new RowDivider(elasticsearch)
        .divide(portion)
        .compose(this::copy)
        .compose(copied -> copyInPortions(rows.subList(portion.size(), rows.size())));
  }

  /** Rows are marked last, so that a bucket with no uncopied row is wholly visible. */
  private Future<Void> copy(List<DividedRow> rows) {
    List<ChangedRow> overflowed =
        rows.stream().filter(DividedRow::hasOverflowed).map(DividedRow::row).toList();
    return Vertx.currentContext()
        .executeBlocking(() -> itemsOf(rows), false)
        .compose(
            items ->
                elasticsearch.bulkOrFail(Elasticsearch.refreshingBulk().requireAlias(true), items))
        .compose(written -> gaps.addUndivided(overflowed))
        .compose(recorded -> uncopied.markCopied(Lists.transform(rows, DividedRow::copied)));
  }

  /** No read wants both whole rows and parts, so each kind is kept together in the index. */
  private List<BulkItem> itemsOf(List<DividedRow> rows) {
    return Stream.concat(
            rows.stream().map(DividedRow::whole), rows.stream().flatMap(DividedRow::parts))
        .filter(document -> !document.row().isDeleted())
        .map(this::item)
        .toList();
  }

  private BulkItem item(Document document) {
    ChangedRow row = document.row();
    String id =
        row.bucket().granularity() + row.bucket().start().getEpochSecond() + "-" + row.stackId();
    if (!document.isWhole()) {
      id += "-" + Long.toHexString(requireNonNull(document.facet()).id());
    }
    return BulkItem.indexVersionOrRepeat(
        names.rollups(), id, row.tally().total(), RollupColumns.TABLE.document(document));
  }
}
