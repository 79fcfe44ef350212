package dev.stackroll.maintenance.removal;

import dev.stackroll.model.TimeRange;
import dev.stackroll.rollup.coverage.RollupGaps;
import dev.stackroll.search.client.Elasticsearch;
import dev.stackroll.search.condition.Condition;
import dev.stackroll.search.documents.DocumentRemover;
import dev.stackroll.search.schema.Column;
import dev.stackroll.search.schema.EventColumns;
import io.vertx.core.Future;
import java.time.Instant;
import java.util.function.Supplier;

/** Deletes documents from Elasticsearch, however many there are. */
final class DocumentDeleter {
  private final Elasticsearch elasticsearch;
  private final DocumentRemover remover;

  DocumentDeleter(Elasticsearch elasticsearch) {
    this.elasticsearch = elasticsearch;
    remover = new DocumentRemover(elasticsearch);
  }

  /** This condition and the next hold for both kinds of raw event, which share their columns. */
  static Condition ofProject(long id) {
    return Condition.is(EventColumns.PROJECT, Long.toString(id));
  }

  static Condition upTo(Column date, Instant last) {
    return Condition.between(date, TimeRange.EARLIEST.toEpochMilli(), last.toEpochMilli());
  }

  void refresh(String indices) {
    elasticsearch.refresh(indices).await();
  }

  /** Deletes the documents that met the condition at the last refresh, and gives their number. */
  long delete(String indices, Condition condition) {
    return inBatches(
        () ->
            remover
                .find(indices, condition)
                .compose(batch -> remover.delete(batch).map(batch.size())));
  }

  /** Erases raw events that have not expired, so that no late write can bring them back. */
  long erase(String indices, Condition condition, Instant now) {
    return inBatches(
        () ->
            remover
                .find(indices, condition)
                .compose(batch -> remover.erase(batch, now).map(batch.size())));
  }

  /** Erases events with a stack whose project stays, so that rankings stop counting them. */
  long eraseStacked(Condition condition, RollupGaps gaps, Instant now) {
    return inBatches(
        () -> remover.eraseStackedEvents(condition, gaps, RollupGaps.Affects.EVERY_FIGURE, now));
  }

  private static long inBatches(Supplier<Future<Integer>> step) {
    long deleted = 0;
    int batch;
    do {
      batch = step.get().await();
      deleted += batch;
    } while (batch == DocumentRemover.BATCH_SIZE);
    return deleted;
  }
}
