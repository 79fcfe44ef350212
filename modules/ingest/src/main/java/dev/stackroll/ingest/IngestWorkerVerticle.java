package dev.stackroll.ingest;

import dev.stackroll.cluster.ClusterLayout;
import dev.stackroll.ingest.accept.AcceptTransaction;
import dev.stackroll.ingest.accept.GroupCommit;
import dev.stackroll.ingest.flush.Flusher;
import dev.stackroll.ingest.indexing.JournalIndexer;
import dev.stackroll.ingest.journal.JournalHeads;
import dev.stackroll.messaging.Endpoint;
import dev.stackroll.messaging.Endpoint.Nothing;
import io.vertx.core.Future;
import io.vertx.core.VerticleBase;
import java.time.Duration;
import java.util.List;

/**
 * An ingestion worker. It owns some lanes, and takes their events through three stages: {@link
 * GroupCommit} journals them, {@link JournalIndexer} indexes them, and {@link Flusher} sends their
 * sums to the rollup writers.
 */
final class IngestWorkerVerticle extends VerticleBase {
  private final ClusterLayout layout;
  private final int number;
  private final Duration flushInterval;
  private final JournalHeads heads;
  private final AcceptTransaction transaction;
  private final Flusher flusher;
  private final JournalIndexer indexer;

  IngestWorkerVerticle(
      ClusterLayout layout,
      int number,
      Duration flushInterval,
      JournalHeads heads,
      AcceptTransaction transaction,
      JournalIndexer indexer,
      Flusher flusher) {
    this.layout = layout;
    this.number = number;
    this.flushInterval = flushInterval;
    this.heads = heads;
    this.transaction = transaction;
    this.indexer = indexer;
    this.flusher = flusher;
  }

  @Override
  public Future<?> start() {
    var commits =
        new GroupCommit(vertx, group -> transaction.commit(group).andThen(done -> indexer.wake()));
    vertx.setPeriodic(flushInterval.toMillis(), tick -> resolveDoubtfulCommit(commits));
    indexer.wake();
    return Future.all(
        own(GroupCommit.ACCEPT).serve(vertx, commits::accept),
        own(JournalIndexer.CATCH_UP).serve(vertx, nothing -> catchUp(commits).map(Nothing.NOTHING)),
        own(Flusher.CUT).serve(vertx, nothing -> flushStep(flusher.offerCut())),
        own(Flusher.WRITE)
            .serve(vertx, round -> flushStep(flusher.writeCut(round)).map(Nothing.NOTHING)));
  }

  @Override
  public Future<?> stop() {
    indexer.stop();
    flusher.stop();
    return Future.succeededFuture();
  }

  private <Q, R> Endpoint<Q, R> own(Endpoint<Q, R> endpoint) {
    return layout.atWorker(endpoint, number);
  }

  /**
   * This queues behind the commit under way, because another worker may already have acknowledged a
   * repeat of one of that commit's events.
   */
  private Future<Void> catchUp(GroupCommit commits) {
    flusher.requestRoundIfFull();
    return commits.accept(List.of()).compose(settled -> indexer.catchUp());
  }

  /** A commit whose outcome was lost must be followed up, even if no other post comes. */
  private void resolveDoubtfulCommit(GroupCommit commits) {
    if (heads.inDoubt()) {
      commits.accept(List.of());
    }
  }

  /** The indexer may be waiting for room in the buffer, which only a successful flush makes. */
  private <T> Future<T> flushStep(Future<T> step) {
    return step.onSuccess(done -> indexer.wake()).onFailure(indexer::failWaiters);
  }
}
