package dev.stackroll.ingest;

import dev.stackroll.model.Ids;
import dev.stackroll.model.Problem;
import dev.stackroll.model.StoredEvent;
import dev.stackroll.model.analytics.CountedHit;
import dev.stackroll.search.BulkFailure;
import dev.stackroll.search.BulkItem;
import dev.stackroll.search.EventIndex;
import io.vertx.core.Future;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Some events on their way into the index, and those of them that can never get there. */
final class Bulk implements Batch.Listener {
  /** An event that the index will not take. It has no hit if it could not even be read. */
  record Refused(String eventId, JournalRecord record, @Nullable CountedHit hit, String reason) {}

  private record Pending(JournalRecord record, CountedHit hit, BulkItem item) {}

  private static final String NO_DOCUMENT = "No document could be made of it: ";

  private final EventIndex index;
  private final @Nullable Lease lease;
  private final List<Refused> refused = new ArrayList<>();
  private List<Pending> pending = new ArrayList<>();

  Bulk(EventIndex index) {
    this(index, null);
  }

  /** With a lease, no event replaces what a later owner of its lane has written. */
  Bulk(EventIndex index, @Nullable Lease lease) {
    this.index = index;
    this.lease = lease;
  }

  @Override
  public void counted(JournalRecord record, CountedHit hit, @Nullable StoredEvent event) {
    try {
      BulkItem item = index.prepare(hit, event);
      pending.add(
          new Pending(
              record,
              hit,
              lease == null ? item : item.underEpoch(lease.epochOf(Ids.lane(hit.id())))));
    } catch (RuntimeException cause) {
      refused.add(new Refused(hit.id(), record, hit, NO_DOCUMENT + cause));
    }
  }

  @Override
  public void unreadable(JournalRecord record, String eventId, RuntimeException cause) {
    refused.add(new Refused(eventId, record, null, NO_DOCUMENT + cause));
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
        refused.add(new Refused(event.hit().id(), event.record(), event.hit(), failure.reason()));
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
