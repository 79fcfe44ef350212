package dev.stackroll.ingest;

import dev.stackroll.model.Problem;
import dev.stackroll.model.bus.Membership;
import dev.stackroll.search.EventIndex;
import io.vertx.core.Future;
import io.vertx.core.WorkerExecutor;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.function.Function;
import java.util.function.Supplier;

/** Takes a batch of journal rows to Elasticsearch, and sums what it adds to the rollups. */
final class BatchIndexer {
  private final Lease lease;
  private final Membership membership;
  private final Sessions sessions;
  private final WorkerExecutor decoders;
  private final EventIndex index;
  private final Function<List<Bulk.Refused>, Future<Void>> storeDeadLetters;
  private Future<?> lastSessionized = Future.succeededFuture();

  BatchIndexer(
      Lease lease,
      Membership membership,
      Sessions sessions,
      WorkerExecutor decoders,
      EventIndex index,
      Function<List<Bulk.Refused>, Future<Void>> storeDeadLetters) {
    this.lease = lease;
    this.membership = membership;
    this.sessions = sessions;
    this.decoders = decoders;
    this.index = index;
    this.storeDeadLetters = storeDeadLetters;
  }

  /** Completes once every event is indexed or stored as a dead letter. It never fails. */
  Future<Folded> index(List<JournalRow> rows, Retries retries) {
    return sessionize(rows, retries)
        .compose(entries -> offEventLoop(retries, () -> prepare(entries, rows)))
        .compose(prepared -> send(prepared.bulk(), retries).map(prepared.deltas()));
  }

  /** Batches are decoded side by side, but they must update their sessions in journal order. */
  private Future<Placed> sessionize(List<JournalRow> rows, Retries retries) {
    Future<List<JournalEntry>> decoded = offEventLoop(retries, () -> JournalEntry.allIn(rows));
    Future<Placed> sessionized =
        lastSessionized
            .compose(previous -> decoded)
            .compose(all -> retries.untilDone("Reading sessions", () -> sessions.place(all)));
    lastSessionized = sessionized.mapEmpty();
    return sessionized;
  }

  private record Prepared(Folded deltas, Bulk bulk) {}

  private Prepared prepare(Placed entries, List<JournalRow> rows) {
    var bulk = new Bulk(index, lease.term() == 0 ? null : lease);
    return new Prepared(Folded.sum(entries, rows, bulk), bulk);
  }

  private Future<Void> send(Bulk bulk, Retries retries) {
    Supplier<Future<Void>> storeRefused = () -> storeDeadLetters.apply(bulk.refused());
    return retries
        .untilDone("Indexing", () -> ifStillInTerm(bulk::send))
        .compose(
            sent -> retries.untilDone("Storing dead letters", () -> ifStillInTerm(storeRefused)));
  }

  private <T> Future<T> offEventLoop(Retries retries, Callable<T> work) {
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
