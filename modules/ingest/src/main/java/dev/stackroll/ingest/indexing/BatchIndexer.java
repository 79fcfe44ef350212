package dev.stackroll.ingest.indexing;

import dev.stackroll.cluster.ClusterMembership;
import dev.stackroll.ingest.journal.JournalEntry;
import dev.stackroll.ingest.journal.JournalRow;
import dev.stackroll.ingest.journal.LaneLease;
import dev.stackroll.ingest.session.SessionStore;
import dev.stackroll.ingest.session.SessionizedEntries;
import dev.stackroll.model.Problem;
import dev.stackroll.search.documents.EventIndex;
import io.vertx.core.Future;
import io.vertx.core.WorkerExecutor;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.function.Function;
import java.util.function.Supplier;

/** Takes a batch of journal rows to Elasticsearch, and sums what it adds to the rollups. */
public final class BatchIndexer {
  private final LaneLease lease;
  private final ClusterMembership membership;
  private final SessionStore sessions;
  private final WorkerExecutor decoders;
  private final EventIndex index;
  private final Function<List<IndexingBulk.Refused>, Future<Void>> storeDeadLetters;
  private Future<?> lastSessionized = Future.succeededFuture();

  public BatchIndexer(
      LaneLease lease,
      ClusterMembership membership,
      SessionStore sessions,
      WorkerExecutor decoders,
      EventIndex index,
      Function<List<IndexingBulk.Refused>, Future<Void>> storeDeadLetters) {
    this.lease = lease;
    this.membership = membership;
    this.sessions = sessions;
    this.decoders = decoders;
    this.index = index;
    this.storeDeadLetters = storeDeadLetters;
  }

  /** Completes once every event is indexed or stored as a dead letter. It never fails. */
  Future<PendingDeltas> index(List<JournalRow> rows, StepRetries retries) {
    return sessionize(rows, retries)
        .compose(entries -> offEventLoop(retries, () -> prepare(entries, rows)))
        .compose(prepared -> send(prepared.bulk(), retries).map(prepared.deltas()));
  }

  /** Batches are decoded side by side, but they must update their sessions in journal order. */
  private Future<SessionizedEntries> sessionize(List<JournalRow> rows, StepRetries retries) {
    Future<List<JournalEntry>> decoded = offEventLoop(retries, () -> JournalEntry.allIn(rows));
    Future<SessionizedEntries> sessionized =
        lastSessionized
            .compose(previous -> decoded)
            .compose(all -> retries.untilDone("Reading sessions", () -> sessions.sessionize(all)));
    lastSessionized = sessionized.mapEmpty();
    return sessionized;
  }

  private record Prepared(PendingDeltas deltas, IndexingBulk bulk) {}

  private Prepared prepare(SessionizedEntries entries, List<JournalRow> rows) {
    var bulk = new IndexingBulk(index, lease.term() == 0 ? null : lease);
    return new Prepared(PendingDeltas.sum(entries, rows, bulk), bulk);
  }

  private Future<Void> send(IndexingBulk bulk, StepRetries retries) {
    Supplier<Future<Void>> storeRefused = () -> storeDeadLetters.apply(bulk.refused());
    return retries
        .untilDone("Indexing", () -> ifStillInTerm(bulk::send))
        .compose(
            sent -> retries.untilDone("Storing dead letters", () -> ifStillInTerm(storeRefused)));
  }

  private <T> Future<T> offEventLoop(StepRetries retries, Callable<T> work) {
    return retries.untilDone("Decoding the journal", () -> decoders.executeBlocking(work, false));
  }

  /** A node that was frozen learns of the next term a moment before it stops this worker. */
  private Future<Void> ifStillInTerm(Supplier<Future<Void>> write) {
    return membership.layout().term() == lease.term()
        ? write.get()
        : Future.failedFuture(
            new Problem(Problem.Code.STORAGE_FAILURE, "The lanes have been reassigned."));
  }
}
