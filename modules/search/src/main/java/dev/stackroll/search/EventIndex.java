package dev.stackroll.search;

import dev.stackroll.model.StoredEvent;
import dev.stackroll.search.schema.EventColumns;
import io.vertx.core.Future;
import java.util.List;

/** Where raw events are indexed. Writing an event again replaces it. */
public interface EventIndex {
  /** Pure, but heavy: call it off the event loop. */
  BulkItem prepare(StoredEvent event);

  /** Gives the items that failed. A failure of the whole request is always worth a retry. */
  Future<List<BulkFailure>> write(List<BulkItem> items);

  static EventIndex of(Elasticsearch elasticsearch) {
    return new EventIndex() {
      @Override
      public BulkItem prepare(StoredEvent stored) {
        String index =
            elasticsearch.names().eventsOf(stored.event().date().toInstant(), stored.arrival());
        return BulkItem.index(index, stored.id(), EventColumns.TABLE.document(stored));
      }

      @Override
      public Future<List<BulkFailure>> write(List<BulkItem> items) {
        return elasticsearch.bulk(items, "");
      }
    };
  }
}
