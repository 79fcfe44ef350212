package dev.stackroll.search.documents;

import co.elastic.clients.elasticsearch.core.BulkRequest;
import dev.stackroll.model.StoredEvent;
import dev.stackroll.model.analytics.SessionizedHit;
import dev.stackroll.search.client.BulkFailure;
import dev.stackroll.search.client.BulkItem;
import dev.stackroll.search.client.Elasticsearch;
import dev.stackroll.search.client.IndexNames;
import dev.stackroll.search.format.IndexFormat;
import io.vertx.core.Future;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Where raw events are indexed. Writing an event again changes nothing. */
public interface EventIndex {
  /**
   * Makes the event's document. That takes time, so call it off the event loop. A tracked event has
   * only a hit, so its {@code event} is null.
   */
  BulkItem prepare(SessionizedHit hit, @Nullable StoredEvent event);

  /** Gives the items that failed. A failure of the whole request is always worth a retry. */
  Future<List<BulkFailure>> write(List<BulkItem> items);

  static EventIndex of(Elasticsearch elasticsearch) {
    return of(elasticsearch, IndexFormat.CURRENT);
  }

  static EventIndex of(Elasticsearch elasticsearch, IndexFormat format) {
    return new EventIndex() {
      @Override
      public BulkItem prepare(SessionizedHit hit, @Nullable StoredEvent event) {
        IndexNames names = elasticsearch.names();
        String alias = event == null ? names.hits() : names.events();
        return BulkItem.create(
            IndexNames.indexOf(alias, hit.hit().time(), hit.arrival()),
            hit.id(),
            format.document(hit, event));
      }

      @Override
      public Future<List<BulkFailure>> write(List<BulkItem> items) {
        return elasticsearch.bulk(new BulkRequest.Builder(), items);
      }
    };
  }
}
