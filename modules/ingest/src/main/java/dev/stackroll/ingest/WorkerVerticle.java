package dev.stackroll.ingest;

import dev.stackroll.model.bus.Endpoint;
import dev.stackroll.model.bus.Endpoint.Nothing;
import dev.stackroll.model.bus.Layout;
import dev.stackroll.model.bus.Wire;
import dev.stackroll.rollup.Round;
import dev.stackroll.rollup.Writers;
import io.vertx.core.Future;
import io.vertx.core.VerticleBase;
import java.time.Duration;
import java.util.List;

/** Owns some lanes, and is the only writer of their journal. */
final class WorkerVerticle extends VerticleBase {
  /**
   * Answers after the commit, with the number of repeats. The deadline only matters while
   * PostgreSQL hangs.
   */
  static final Endpoint<List<Candidate>, Integer> ACCEPT =
      new Endpoint<>("worker.accept", Duration.ofSeconds(15), new Wire<>(Wire.Home.NAMED) {});

  /** Answers once all that was committed before is folded, which can be a whole backlog. */
  static final Endpoint<Nothing, Nothing> CATCH_UP =
      new Endpoint<>("worker.catch-up", Duration.ofMinutes(30), new Wire<>(Wire.Home.NAMED) {});

  static final Endpoint<Nothing, Flusher.Offer> CUT =
      new Endpoint<>("worker.cut", Duration.ofMinutes(2), new Wire<>(Wire.Home.NAMED) {});

  static final Endpoint<Round, Nothing> WRITE =
      new Endpoint<>("worker.write", Duration.ofMinutes(2), new Wire<>(Wire.Home.NAMED) {});

  private final Wiring wiring;
  private final Layout layout;
  private final int index;
  private final JournalHeads heads;
  private final GroupCommit commits;
  private final Flusher flusher;
  private final Follower follower;

  WorkerVerticle(Wiring wiring, Layout layout, int index, Lease lease, Writers writers) {
    this.wiring = wiring;
    this.layout = layout;
    this.index = index;
    heads =
        new JournalHeads(wiring.resources().accepting(), lease, wiring.backlog(), wiring.clock());
    var sessions = new Sessions(wiring);
    flusher =
        new Flusher(
            wiring,
            lease,
            writers,
            sessions,
            () -> FlushCoordinator.callRound(wiring.vertx(), layout));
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
        own(ACCEPT).serve(vertx, commits::accept),
        own(CATCH_UP).serve(vertx, nothing -> catchUp().map(Nothing.NOTHING)),
        own(CUT).serve(vertx, nothing -> flushStep(flusher.cut())),
        own(WRITE).serve(vertx, round -> flushStep(flusher.write(round)).map(Nothing.NOTHING)));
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
