package dev.stackroll.ingest;

import dev.stackroll.model.bus.Endpoint;
import dev.stackroll.model.bus.Endpoint.Nothing;
import dev.stackroll.model.bus.Layout;
import io.vertx.core.Future;
import io.vertx.core.VerticleBase;
import java.time.Duration;
import java.util.List;

/**
 * An ingestion worker. It owns some lanes, and takes their events through three stages: {@link
 * GroupCommit} journals them, {@link Follower} indexes them, and {@link Flusher} sends their sums
 * to the rollup writers.
 */
final class WorkerVerticle extends VerticleBase {

  private final Layout layout;
  private final int index;
  private final Duration flushInterval;
  private final JournalHeads heads;
  private final AcceptTransaction transaction;
  private final Flusher flusher;
  private final Follower follower;

  WorkerVerticle(
      Layout layout,
      int index,
      Duration flushInterval,
      JournalHeads heads,
      AcceptTransaction transaction,
      Follower follower,
      Flusher flusher) {
    this.layout = layout;
    this.index = index;
    this.flushInterval = flushInterval;
    this.heads = heads;
    this.transaction = transaction;
    this.follower = follower;
    this.flusher = flusher;
  }

  @Override
  public Future<?> start() {
    var commits =
        new GroupCommit(vertx, group -> transaction.commit(group).andThen(done -> follower.wake()));
    vertx.setPeriodic(flushInterval.toMillis(), tick -> settleHeads(commits));
    follower.wake();
    return Future.all(
        own(GroupCommit.ACCEPT).serve(vertx, commits::accept),
        own(Follower.CATCH_UP).serve(vertx, nothing -> catchUp(commits).map(Nothing.NOTHING)),
        own(Flusher.CUT).serve(vertx, nothing -> flushStep(flusher.cut())),
        own(Flusher.WRITE)
            .serve(vertx, round -> flushStep(flusher.write(round)).map(Nothing.NOTHING)));
  }

  @Override
  public Future<?> stop() {
    follower.stop();
    flusher.stop();
    return Future.succeededFuture();
  }

  private <Q, R> Endpoint<Q, R> own(Endpoint<Q, R> endpoint) {
    return layout.atWorker(endpoint, index);
  }

  /**
   * This queues behind the commit under way, because another worker may already have acknowledged a
   * repeat of one of that commit's events.
   */
  private Future<Void> catchUp(GroupCommit commits) {
    flusher.callRoundIfFull();
    return commits.accept(List.of()).compose(settled -> follower.catchUp());
  }

  /** A commit whose outcome was lost must be followed up, even if no other post comes. */
  private void settleHeads(GroupCommit commits) {
    if (heads.inDoubt()) {
      commits.accept(List.of());
    }
  }

  /** The indexer may be waiting for room in the buffer, which only a successful flush makes. */
  private <T> Future<T> flushStep(Future<T> step) {
    return step.onSuccess(done -> follower.wake()).onFailure(follower::failWaiters);
  }
}
