package dev.stackroll.analytics.removal;

import dev.stackroll.model.TimeRange;
import dev.stackroll.rollup.RollupGaps;
import dev.stackroll.search.Deletions;
import dev.stackroll.search.Elasticsearch;
import dev.stackroll.search.condition.Condition;
import dev.stackroll.search.schema.Column;
import dev.stackroll.search.schema.EventColumns;
import io.vertx.core.Future;
import java.time.Instant;
import java.util.function.Supplier;

/** Deletes documents from Elasticsearch, however many there are. */
final class Documents {
  private final Elasticsearch elasticsearch;
  private final Deletions deletions;

  Documents(Elasticsearch elasticsearch) {
    this.elasticsearch = elasticsearch;
    deletions = new Deletions(elasticsearch);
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
            deletions
                .find(indices, condition)
                .compose(batch -> deletions.delete(batch).map(batch.size())));
  }

  /** Erases raw events that have not expired, so that no late write can bring them back. */
  long erase(String indices, Condition condition, Instant now) {
    return inBatches(
        () ->
            deletions
                .find(indices, condition)
                .compose(batch -> deletions.erase(batch, now).map(batch.size())));
  }

  /** Erases events with a stack whose project stays, so that rankings stop counting them. */
  long eraseStacked(Condition condition, RollupGaps gaps, Instant now) {
    return inBatches(() -> deletions.eraseEvents(condition, gaps, RollupGaps.Of.EVERY_FIGURE, now));
  }

  private static long inBatches(Supplier<Future<Integer>> step) {
    long deleted = 0;
    int batch;
    do {
      batch = step.get().await();
      deleted += batch;
    } while (batch == Deletions.BATCH);
    return deleted;
  }
}
