package dev.stackroll.ingest;

import dev.stackroll.model.bus.Endpoint;
import dev.stackroll.model.bus.Endpoint.Nothing;
import dev.stackroll.rollup.Round;
import dev.stackroll.rollup.Writers;
import io.vertx.core.Future;
import io.vertx.core.VerticleBase;
import java.time.Duration;
import java.util.List;

/** Owns some lanes, and is the only writer of their journal. */
final class WorkerVerticle extends VerticleBase {
  /** Answers after the commit. The deadline only matters while PostgreSQL hangs. */
  static final Endpoint<List<Candidate>, Nothing> ACCEPT =
      new Endpoint<>("worker.accept", Duration.ofSeconds(15));

  /** Answers once all that was committed before is folded, which can be a whole backlog. */
  static final Endpoint<Nothing, Nothing> CATCH_UP =
      new Endpoint<>("worker.catch-up", Duration.ofMinutes(30));

  static final Endpoint<Nothing, Flusher.Offer> CUT =
      new Endpoint<>("worker.cut", Duration.ofMinutes(2));

  static final Endpoint<Round, Nothing> WRITE =
      new Endpoint<>("worker.write", Duration.ofMinutes(2));

  private final Wiring wiring;
  private final int index;
  private final JournalHeads heads;
  private final GroupCommit commits;
  private final Flusher flusher;
  private final Follower follower;

  WorkerVerticle(Wiring wiring, int index, Lease lease, Writers writers) {
    this.wiring = wiring;
    this.index = index;
    heads =
        new JournalHeads(wiring.resources().accepting(), lease, wiring.backlog(), wiring.clock());
    var sessions = new Sessions(wiring);
    flusher =
        new Flusher(
            wiring, lease, writers, sessions, () -> FlushCoordinator.callRound(wiring.vertx()));
    follower = new Follower(wiring, lease, heads, sessions, flusher);
    var transaction = new AcceptTransaction(wiring, heads);
    commits =
        new GroupCommit(
            wiring.vertx(), group -> transaction.commit(group).andThen(done -> follower.wake()));
  }

  @Override
  public Future<?> start() {
    vertx.setPeriodic(wiring.settings().flushInterval().toMillis(), tick -> settleHeads());
    follower.wake();
    return Future.all(
        ACCEPT.at(index).serve(vertx, post -> commits.accept(post).map(Nothing.NOTHING)),
        CATCH_UP.at(index).serve(vertx, nothing -> catchUp().map(Nothing.NOTHING)),
        CUT.at(index).serve(vertx, nothing -> flushStep(flusher.cut())),
        WRITE
            .at(index)
            .serve(vertx, round -> flushStep(flusher.write(round)).map(Nothing.NOTHING)));
  }

  @Override
  public Future<?> stop() {
    follower.stop();
    return Future.succeededFuture();
  }

  /**
   * It queues behind the commit under way, because another worker may already have acknowledged a
   * repeat of one of that commit's events.
   */
  private Future<Void> catchUp() {
    flusher.callRoundIfFull();
    return commits.accept(List.of()).compose(settled -> follower.catchUp());
  }

  /** A commit whose outcome was lost must be followed up, even if no other post comes. */
  private void settleHeads() {
    if (heads.inDoubt()) {
      commits.accept(List.of());
    }
  }

  /** The follower may be waiting for room in the buffer, which only a good flush makes. */
  private <T> Future<T> flushStep(Future<T> step) {
    return step.onSuccess(done -> follower.wake()).onFailure(follower::failWaiters);
  }
}
