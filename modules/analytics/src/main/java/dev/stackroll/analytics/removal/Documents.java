package dev.stackroll.analytics.removal;

import dev.stackroll.model.TimeRange;
import dev.stackroll.search.Deletions;
import dev.stackroll.search.Elasticsearch;
import dev.stackroll.search.condition.Condition;
import dev.stackroll.search.schema.Column;
import dev.stackroll.search.schema.EventColumns;
import java.time.Instant;
import java.util.List;

/** Deletes documents from Elasticsearch, however many there are. */
final class Documents {
  private final Elasticsearch elasticsearch;
  private final Deletions deletions;

  Documents(Elasticsearch elasticsearch) {
    this.elasticsearch = elasticsearch;
    deletions = new Deletions(elasticsearch);
  }

  /** Both kinds of raw event have this column, and the two dates. */
  static Condition ofProject(long id) {
    return Condition.is(EventColumns.PROJECT, Long.toString(id));
  }

  static Condition upTo(Column date, Instant last) {
    return Condition.between(date, TimeRange.EARLIEST.toEpochMilli(), last.toEpochMilli());
  }

  void refresh(String indices) {
    elasticsearch.refresh(indices).await();
  }

  /** Those that met the condition at the last refresh. Gives their number. */
  long delete(String indices, Condition condition) {

    long deleted = 0;
    List<Deletions.Found> batch;
    do {
      batch = deletions.find(indices, condition).await();

      deletions.delete(batch).await();
      deleted += batch.size();
    } while (batch.size() == Deletions.BATCH);
    return deleted;
  }
}
