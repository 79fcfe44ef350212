package dev.stackroll.ingest;

import dev.stackroll.model.Problem;
import dev.stackroll.model.StoredEvent;
import dev.stackroll.model.analytics.SessionizedHit;
import dev.stackroll.search.client.BulkFailure;
import dev.stackroll.search.client.BulkItem;
import dev.stackroll.search.documents.EventIndex;
import io.vertx.core.Future;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Predicate;

/** An index in memory that can be made to fail in each way that the real one does. */
final class FakeIndex implements EventIndex {
  final Map<String, StoredEvent> events = new ConcurrentHashMap<>();
  final Map<String, SessionizedHit> hits = new ConcurrentHashMap<>();
  final AtomicInteger writes = new AtomicInteger();
  volatile boolean down;
  volatile Predicate<StoredEvent> refusesForNow = event -> false;
  volatile Predicate<StoredEvent> refusesForGood = event -> false;
  volatile Predicate<StoredEvent> cannotPrepare = event -> false;

  private record Prepared(SessionizedHit hit, StoredEvent event) {}

  private final Map<BulkItem, Prepared> prepared = new ConcurrentHashMap<>();

  @Override
  public BulkItem prepare(SessionizedHit hit, StoredEvent event) {
    if (event != null && cannotPrepare.test(event)) {
      throw new IllegalArgumentException("no such column");
    }
    BulkItem item = BulkItem.create("events", hit.id(), new byte[] {'{', '}'});
    prepared.put(item, new Prepared(hit, event));
    return item;
  }

  @Override
  public Future<List<BulkFailure>> write(List<BulkItem> items) {
    if (down) {
      return Future.failedFuture(new Problem(Problem.Code.STORAGE_FAILURE, "The index is down."));
    }
    List<BulkFailure> failures = new ArrayList<>();
    for (int i = 0; i < items.size(); i++) {
      SessionizedHit hit = prepared.get(items.get(i)).hit();
      StoredEvent event = prepared.get(items.get(i)).event();
      if (event == null) {
        hits.put(hit.id(), hit);
      } else if (refusesForGood.test(event)) {
        failures.add(new BulkFailure(i, true, "cannot parse " + event.event().message()));
      } else if (refusesForNow.test(event)) {
        failures.add(new BulkFailure(i, false, "too many requests"));
      } else {
        events.put(event.id(), event);
        hits.put(hit.id(), hit);
        writes.incrementAndGet();
      }
    }
    return Future.succeededFuture(failures);
  }
}
