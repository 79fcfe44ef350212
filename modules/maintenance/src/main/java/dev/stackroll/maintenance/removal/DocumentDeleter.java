package dev.stackroll.maintenance.removal;

import dev.stackroll.model.TimeRange;
import dev.stackroll.rollup.coverage.RollupGaps;
import dev.stackroll.search.condition.Condition;
import dev.stackroll.search.documents.DocumentRemover;
import dev.stackroll.search.documents.DocumentRemover.DocumentAddress;
import dev.stackroll.search.schema.Column;
import dev.stackroll.search.schema.EventColumns;
import io.vertx.core.Future;
import java.time.Instant;
import java.util.List;
import java.util.function.Function;
import java.util.function.Supplier;

/** Deletes documents from Elasticsearch, however many there are. */
record DocumentDeleter(DocumentRemover remover) {

  /** This condition and the next hold for both kinds of raw event, which share their columns. */
  static Condition ofProject(long id) {
    return Condition.is(EventColumns.PROJECT, Long.toString(id));
  }

  static Condition upTo(Column date, Instant last) {
    return Condition.between(date, TimeRange.EARLIEST.toEpochMilli(), last.toEpochMilli());
  }

  /** Deletes the documents that met the condition at the last refresh, and gives their number. */
  long delete(String indices, Condition condition) {
    return removeAll(indices, condition, remover::delete);
  }

  /** Erases raw events that have not expired, so that no late write can bring them back. */
  long erase(String indices, Condition condition, Instant now) {
    return removeAll(indices, condition, batch -> remover.erase(batch, now));
  }

  /** Erases events with a stack whose project stays, so that rankings stop counting them. */
  long eraseStacked(Condition condition, RollupGaps gaps, Instant now) {
    return inBatches(
        () -> remover.eraseStackedEvents(condition, gaps, RollupGaps.Affects.EVERY_FIGURE, now));
  }

  private long removeAll(
      String indices, Condition condition, Function<List<DocumentAddress>, Future<Void>> removal) {
    return inBatches(
        () ->
            remover
                .find(indices, condition)
                .compose(batch -> removal.apply(batch).map(batch.size())));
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
