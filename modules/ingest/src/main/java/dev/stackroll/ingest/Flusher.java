package dev.stackroll.ingest;

import dev.stackroll.model.Problem;
import dev.stackroll.model.bus.Notices;
import dev.stackroll.rollup.Round;
import dev.stackroll.rollup.Writers;
import io.vertx.core.Future;
import java.util.ArrayDeque;
import java.util.Queue;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * A worker's side of a flush. It has one cut in flight at most: sealed, committed, written by every
 * writer, then checkpointed. After a failure at any step, the same cut is offered again.
 */
final class Flusher implements Follower.Buffer {
  /** What a worker has for a round. */
  enum Offer {
    NOTHING,
    /** All that it has folded so far. */
    FRESH_CUT,
    /** A cut from before a failure or a restart. Later events need another round. */
    OLD_CUT
  }

  /** Bounds a cut's trim, and its replay after a crash, when many events share few rows. */
  private static final long MAX_CUT_RAW_BYTES = 128L << 20;

  private final Wiring wiring;
  private final JournalTail tail;
  private final Writers writers;
  private final Runnable callRound;
  private final int maxWeight;

  private final Sessions sessions;
  private Folded folded = new Folded();

  /** Lanes whose last cut was committed before the start, but never checkpointed. */
  private final Queue<Lease.Lane> interrupted = new ArrayDeque<>();

  private @Nullable Sealed inFlight;
  private boolean committed;
  private boolean busy;
  private boolean stopped;
  private boolean failing;
  private boolean roundCalled;
  private int retainedRows;

  Flusher(Wiring wiring, Lease lease, Writers writers, Sessions sessions, Runnable callRound) {
    this.sessions = sessions;
    this.wiring = wiring;
    this.tail = new JournalTail(wiring.resources().following(), lease, wiring.backlog());
    this.writers = writers;
    this.callRound = callRound;
    this.maxWeight = Math.max(1, wiring.settings().maxBufferedRows() / wiring.settings().workers());
    lease.lanes().values().stream()
        .filter(lane -> lane.cut() > lane.checkpoint().position())
        .forEach(interrupted::add);
  }

  @Override
  public void add(Batch batch) {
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

  /** The first half of a round. */
  Future<Offer> cut() {
    return alone(this::chooseCut);
  }

  /** The second half, for a worker that offered a cut. */
  Future<Void> write(Round round) {
    return alone(
        () -> {
          Sealed sealed = inFlight;
          if (sealed == null || !committed) {
            return Future.failedFuture(outOfStep());
          }
          return writers
              .write(sealed.cut(), round)
              .compose(written -> tail.checkpoint(sealed))
              .onSuccess(
                  checkpointed -> {
                    sessions.saved(sealed.sessions());
                    interrupted.poll();
                    inFlight = null;
                    Notices.FLUSHED.publish(
                        wiring.vertx(), new Notices.Flushed(sealed.projectIds()));
                  })
              .mapEmpty();
        });
  }

  private Future<Offer> chooseCut() {
    roundCalled = false;
    if (inFlight != null) {
      return commit(inFlight).map(Offer.OLD_CUT);
    }
    if (!interrupted.isEmpty()) {
      return CutReplay.rebuild(wiring, interrupted.element())
          .compose(this::launch)
          .map(Offer.OLD_CUT);
    }
    if (folded.isEmpty()) {
      return Future.succeededFuture(Offer.NOTHING);
    }
    Sealed sealed = folded.seal();
    folded = new Folded();
    return launch(sealed).map(Offer.FRESH_CUT);
  }

  private Future<?> launch(Sealed sealed) {
    inFlight = sealed;
    committed = false;
    return commit(sealed);
  }

  private Future<?> commit(Sealed sealed) {
    return committed
        ? Future.succeededFuture()
        : tail.commit(sealed.cut()).onSuccess(done -> committed = true);
  }

  /** A step can outlast its round, if the coordinator stopped waiting for it. */
  private <T> Future<T> alone(Supplier<Future<T>> step) {
    if (busy) {
      return Future.failedFuture(outOfStep());
    }
    busy = true;
    return Future.succeededFuture()
        .compose(start -> step.get())
        .andThen(
            outcome -> {
              busy = false;
              failing = outcome.failed() || (failing && inFlight != null);
              retain(failing && inFlight != null ? inFlight.cut().rowCount() : 0);
              callRoundIfFull();
            });
  }

  /** What it kept is its successor's to replay. */
  void stop() {
    retain(0);
    stopped = true;
  }

  private void retain(int rowCount) {
    if (stopped) {
      return;
    }
    wiring.metrics().retainedRowsChanged(rowCount - retainedRows);
    retainedRows = rowCount;
  }

  /** After a failure, the timer sets the pace of retries. */
  void callRoundIfFull() {
    if (isFull() && !failing && !roundCalled) {
      roundCalled = true;
      callRound.run();
    }
  }

  private static Problem outOfStep() {
    return new Problem(
        Problem.Code.STORAGE_FAILURE, "An earlier flush is still under way. Try again shortly.");
  }
}
