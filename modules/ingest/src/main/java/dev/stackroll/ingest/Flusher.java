package dev.stackroll.ingest;

import static java.util.Objects.requireNonNull;

import dev.stackroll.model.Problem;
import dev.stackroll.model.bus.Endpoint;
import dev.stackroll.model.bus.Endpoint.Nothing;
import dev.stackroll.model.bus.Notices;
import dev.stackroll.model.bus.Wire;
import dev.stackroll.rollup.Round;
import dev.stackroll.rollup.Writers;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Queue;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * A worker's side of a flush round. It has at most one cut in flight, which is sealed, committed,
 * written by every writer and then checkpointed. After a failure at any step, it offers the same
 * cut again.
 */
final class Flusher implements Follower.Buffer {
  /** What a worker has for a round. */
  enum Offer {
    NOTHING,
    /** The cut holds everything that the worker has indexed so far. */
    FRESH_CUT,
    /** The cut dates from before a failure or a restart, so later events need another round. */
    OLD_CUT
  }

  /** Whether a step of a round is running. A step outlasts its round if that times out. */
  private enum Activity {
    IDLE,
    IN_STEP,
    STOPPED
  }

  /** How far the cut in flight has come. */
  private enum CutStage {
    NONE,
    SEALED,
    COMMITTED
  }

  /** Whether a full buffer may request a round ahead of the timer. */
  private enum EarlyRound {
    ALLOWED,
    REQUESTED,
    /** A step has failed, and the timer sets the pace of retries until its cut is written. */
    SUSPENDED
  }

  static final Endpoint<Nothing, Offer> CUT =
      new Endpoint<>("worker.cut", Duration.ofMinutes(2), new Wire<>(Wire.Home.NAMED) {});
  static final Endpoint<Round, Nothing> WRITE =
      new Endpoint<>("worker.write", Duration.ofMinutes(2), new Wire<>(Wire.Home.NAMED) {});

  /** This bounds a cut's trim, and its replay after a crash, when many events share few rows. */
  private static final long MAX_CUT_RAW_BYTES = 128L << 20;

  private final Vertx vertx;
  private final JournalTail cutStore;
  private final CutReplay replay;
  private final Writers writers;
  private final Sessions sessions;
  private final IngestMetrics metrics;
  private final int maxWeight;
  private final Runnable callRound;

  /** These lanes have a cut that was committed before the start, but never checkpointed. */
  private final Queue<Lease.Lane> interrupted = new ArrayDeque<>();

  private Folded folded = new Folded();
  private Folded.@Nullable Sealed inFlight;
  private Activity activity = Activity.IDLE;
  private CutStage cutStage = CutStage.NONE;
  private EarlyRound earlyRound = EarlyRound.ALLOWED;
  private int retainedRows;

  Flusher(
      Vertx vertx,
      Lease lease,
      JournalTail cutStore,
      CutReplay replay,
      Writers writers,
      Sessions sessions,
      IngestMetrics metrics,
      int maxWeight,
      Runnable callRound) {
    this.vertx = vertx;
    this.cutStore = cutStore;
    this.replay = replay;
    this.writers = writers;
    this.sessions = sessions;
    this.metrics = metrics;
    this.maxWeight = maxWeight;
    this.callRound = callRound;
    lease.lanes().values().stream()
        .filter(lane -> lane.cut() > lane.checkpoint().position())
        .forEach(interrupted::add);
  }

  @Override
  public void add(Folded batch) {
    folded.add(batch);
    callRoundIfFull();
  }

  /** Later events must find the sessions as an interrupted cut left them, so they wait for it. */
  @Override
  public boolean isFull() {
    return !interrupted.isEmpty()
        || folded.weight() + retainedRows >= maxWeight
        || folded.rawBytes() >= MAX_CUT_RAW_BYTES;
  }

  /** In the first step of a round, the worker seals a cut and commits where it ends. */
  Future<Offer> cut() {
    return runStep(this::chooseCut);
  }

  /** In the second step, a worker that offered a cut sends it to the writers. */
  Future<Void> write(Round round) {
    return runStep(() -> writeAndCheckpoint(round));
  }

  void callRoundIfFull() {
    if (earlyRound == EarlyRound.ALLOWED && isFull()) {
      earlyRound = EarlyRound.REQUESTED;
      callRound.run();
    }
  }

  /** The next owner of the lanes replays the cut in flight, so its rows stop counting here. */
  void stop() {
    setRetainedRows(0);
    activity = Activity.STOPPED;
  }

  private Future<Offer> chooseCut() {
    if (earlyRound == EarlyRound.REQUESTED) {
      earlyRound = EarlyRound.ALLOWED;
    }
    if (inFlight != null) {
      return cutStage == CutStage.COMMITTED
          ? Future.succeededFuture(Offer.OLD_CUT)
          : commit(inFlight).map(Offer.OLD_CUT);
    }
    if (!interrupted.isEmpty()) {
      return replay.rebuild(interrupted.element()).compose(this::commit).map(Offer.OLD_CUT);
    }
    if (folded.isEmpty()) {
      return Future.succeededFuture(Offer.NOTHING);
    }
    Folded.Sealed sealed = folded.seal();
    folded = new Folded();
    return commit(sealed).map(Offer.FRESH_CUT);
  }

  private Future<?> commit(Folded.Sealed sealed) {
    inFlight = sealed;
    cutStage = CutStage.SEALED;
    return cutStore.commit(sealed.cut()).onSuccess(done -> cutStage = CutStage.COMMITTED);
  }

  private Future<Void> writeAndCheckpoint(Round round) {
    if (cutStage != CutStage.COMMITTED) {
      return Future.failedFuture(outOfStep());
    }
    Folded.Sealed sealed = requireNonNull(inFlight);
    return writers
        .write(sealed.cut(), round)
        .compose(written -> cutStore.checkpoint(sealed))
        .onSuccess(
            checkpointed -> {
              sessions.saved(sealed.sessions());
              interrupted.poll();
              inFlight = null;
              cutStage = CutStage.NONE;
              Notices.FLUSHED.publish(vertx, new Notices.Flushed(sealed.projectIds()));
            })
        .mapEmpty();
  }

  private <T> Future<T> runStep(Supplier<Future<T>> step) {
    if (activity != Activity.IDLE) {
      return Future.failedFuture(outOfStep());
    }
    activity = Activity.IN_STEP;
    return Future.succeededFuture()
        .compose(start -> step.get())
        .andThen(outcome -> endStep(outcome.failed()));
  }

  private void endStep(boolean failed) {
    if (activity == Activity.STOPPED) {
      return;
    }
    activity = Activity.IDLE;
    if (failed) {
      earlyRound = EarlyRound.SUSPENDED;
    } else if (earlyRound == EarlyRound.SUSPENDED && cutStage == CutStage.NONE) {
      earlyRound = EarlyRound.ALLOWED;
    }
    boolean retrying = earlyRound == EarlyRound.SUSPENDED;
    setRetainedRows(retrying && inFlight != null ? inFlight.cut().rowCount() : 0);
    callRoundIfFull();
  }

  private void setRetainedRows(int rowCount) {
    metrics.retainedRowsChanged(rowCount - retainedRows);
    retainedRows = rowCount;
  }

  private static Problem outOfStep() {
    return new Problem(
        Problem.Code.STORAGE_FAILURE, "An earlier flush is still under way. Try again shortly.");
  }
}
