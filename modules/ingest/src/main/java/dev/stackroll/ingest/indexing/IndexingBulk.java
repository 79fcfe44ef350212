package dev.stackroll.ingest.indexing;

import dev.stackroll.ingest.journal.JournalRecord;
import dev.stackroll.ingest.journal.LaneLease;
import dev.stackroll.model.Ids;
import dev.stackroll.model.Problem;
import dev.stackroll.model.StoredEvent;
import dev.stackroll.model.analytics.SessionizedHit;
import dev.stackroll.search.client.BulkFailure;
import dev.stackroll.search.client.BulkItem;
import dev.stackroll.search.documents.EventIndex;
import io.vertx.core.Future;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One bulk request of events, which also collects those that can never be indexed. */
public final class IndexingBulk {
  /** An event that can never be indexed. Its hit is null if it could not even be read. */
  public record Refused(
      String eventId, JournalRecord record, @Nullable SessionizedHit hit, String reason) {}

  private record Pending(JournalRecord record, SessionizedHit hit, BulkItem item) {}

  private static final String NO_DOCUMENT = "No document could be made of it: ";

  private final EventIndex index;
  private final @Nullable LaneLease lease;
  private final List<Refused> refused = new ArrayList<>();
  private List<Pending> pending = new ArrayList<>();

  /** With a lease, no document replaces one that a later owner of its lane has written. */
  public IndexingBulk(EventIndex index, @Nullable LaneLease lease) {
    this.index = index;
    this.lease = lease;
  }

  /** The event is null for a tracked hit. */
  public void add(JournalRecord record, SessionizedHit hit, @Nullable StoredEvent event) {
    try {
      BulkItem item = index.prepare(hit, event);
      if (lease != null) {
        item = item.underEpoch(lease.epochOf(Ids.laneOf(hit.id())));
      }
      pending.add(new Pending(record, hit, item));
    } catch (RuntimeException cause) {
      refused.add(new Refused(hit.id(), record, hit, NO_DOCUMENT + cause));
    }
  }

  public void addUnreadable(JournalRecord record, String eventId, RuntimeException cause) {
    refused.add(new Refused(eventId, record, null, NO_DOCUMENT + cause));
  }

  /** Fails if Elasticsearch refused some events for now. The next call sends only those. */
  public Future<Void> send() {
    if (pending.isEmpty()) {
      return Future.succeededFuture();
    }
    return index.write(pending.stream().map(Pending::item).toList()).compose(this::handleFailures);
  }

  public List<Refused> refused() {
    return refused;
  }

  private Future<Void> handleFailures(List<BulkFailure> failures) {
    List<Pending> sent = pending;
    pending = new ArrayList<>();
    String temporaryReason = null;
    for (BulkFailure failure : failures) {
      Pending event = sent.get(failure.index());
      if (failure.permanent()) {
        refused.add(new Refused(event.hit().id(), event.record(), event.hit(), failure.reason()));
      } else {
        pending.add(event);
        temporaryReason = failure.reason();
      }
    }
    return temporaryReason == null
        ? Future.succeededFuture()
        : Future.failedFuture(
            new Problem(
                Problem.Code.STORAGE_FAILURE,
                "Elasticsearch cannot take %d events for now: %s"
                    .formatted(pending.size(), temporaryReason)));
  }
}
