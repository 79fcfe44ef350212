package dev.stackroll.ingest;

import dev.stackroll.model.Problem;
import dev.stackroll.model.StoredEvent;
import dev.stackroll.search.BulkFailure;
import dev.stackroll.search.BulkItem;
import dev.stackroll.search.EventIndex;
import io.vertx.core.Future;
import java.util.ArrayList;
import java.util.List;

/** Some events on their way into the index, and those of them that can never get there. */
final class Bulk implements Batch.Listener {
  /** An event that the index will not take. */
  record Refused(String eventId, JournalRecord record, String reason) {}

  private record Pending(String eventId, JournalRecord record, BulkItem item) {}

  private final EventIndex index;
  private final List<Refused> refused = new ArrayList<>();
  private List<Pending> pending = new ArrayList<>();

  Bulk(EventIndex index) {
    this.index = index;
  }

  @Override
  public void decoded(JournalRecord record, StoredEvent event) {
    try {
      pending.add(new Pending(event.id(), record, index.prepare(event)));
    } catch (RuntimeException cause) {
      unreadable(record, event.id(), cause);
    }
  }

  @Override
  public void unreadable(JournalRecord record, String eventId, RuntimeException cause) {
    refused.add(new Refused(eventId, record, "No document could be made of it: " + cause));
  }

  /** Fails while any event is left that may yet be taken. Another call sends only those. */
  Future<Void> send() {
    if (pending.isEmpty()) {
      return Future.succeededFuture();
    }
    return index.write(pending.stream().map(Pending::item).toList()).compose(this::sortOut);
  }

  List<Refused> refused() {
    return refused;
  }

  private Future<Void> sortOut(List<BulkFailure> failures) {
    List<Pending> sent = pending;
    pending = new ArrayList<>();
    String passingReason = null;
    for (BulkFailure failure : failures) {
      Pending event = sent.get(failure.index());
      if (failure.permanent()) {
        refused.add(new Refused(event.eventId(), event.record(), failure.reason()));
      } else {
        pending.add(event);
        passingReason = failure.reason();
      }
    }
    return passingReason == null
        ? Future.succeededFuture()
        : Future.failedFuture(
            new Problem(
                Problem.Code.STORAGE_FAILURE,
                "Elasticsearch cannot take %d events for now: %s"
                    .formatted(pending.size(), passingReason)));
  }
}
