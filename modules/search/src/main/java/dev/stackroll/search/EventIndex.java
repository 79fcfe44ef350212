package dev.stackroll.search;

import dev.stackroll.model.StoredEvent;
import dev.stackroll.model.analytics.CountedHit;
import dev.stackroll.search.hits.HitDocument;
import dev.stackroll.search.schema.EventColumns;
import io.vertx.core.Future;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Where raw events are indexed. Writing an event again changes nothing. */
public interface EventIndex {
  /** Pure, but heavy: call it off the event loop. The event is null for a tracked hit. */
  BulkItem prepare(CountedHit hit, @Nullable StoredEvent event);

  /** Gives the items that failed. A failure of the whole request is always worth a retry. */
  Future<List<BulkFailure>> write(List<BulkItem> items);

  static EventIndex of(Elasticsearch elasticsearch) {
    return new EventIndex() {
      @Override
      public BulkItem prepare(CountedHit hit, @Nullable StoredEvent event) {
        IndexNames names = elasticsearch.names();
        String alias = event == null ? names.hits() : names.events();
        return BulkItem.create(
            IndexNames.indexOf(alias, hit.hit().time(), hit.arrival()),
            hit.id(),
            event == null
                ? HitDocument.of(hit)
                : EventColumns.TABLE.document(event, json -> HitDocument.writeHit(hit, json)));
      }

      @Override
      public Future<List<BulkFailure>> write(List<BulkItem> items) {
        return elasticsearch.bulk(items, "");
      }
    };
  }
}
