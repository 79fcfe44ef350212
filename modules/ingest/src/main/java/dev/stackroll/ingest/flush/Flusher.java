package dev.stackroll.ingest.flush;

import static java.util.Objects.requireNonNull;

import dev.stackroll.ingest.indexing.JournalIndexer;
import dev.stackroll.ingest.indexing.PendingDeltas;
import dev.stackroll.ingest.indexing.PendingDeltas.SealedCut;
import dev.stackroll.ingest.journal.LaneLease;
import dev.stackroll.ingest.session.SessionStore;
import dev.stackroll.ingest.support.IngestMetrics;
import dev.stackroll.messaging.Endpoint;
import dev.stackroll.messaging.Endpoint.Nothing;
import dev.stackroll.messaging.Notices;
import dev.stackroll.messaging.RemoteCodec;
import dev.stackroll.model.Problem;
import dev.stackroll.rollup.writer.FlushRound;
import dev.stackroll.rollup.writer.RollupWriters;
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
public final class Flusher implements JournalIndexer.DeltaBuffer {
  /** What a worker has for a round. */
  public enum CutOffer {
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

  public static final Endpoint<Nothing, CutOffer> CUT =
      new Endpoint<>(
          "worker.cut", Duration.ofMinutes(2), new RemoteCodec<>(RemoteCodec.Target.NAMED_NODE) {});
  public static final Endpoint<FlushRound, Nothing> WRITE =
      new Endpoint<>(
          "worker.write",
          Duration.ofMinutes(2),
          new RemoteCodec<>(RemoteCodec.Target.NAMED_NODE) {});

  /** This bounds a cut's trim, and its replay after a crash, when many events share few rows. */
  private static final long MAX_CUT_RAW_BYTES = 128L << 20;

  private final Vertx vertx;
  private final CutStore cutStore;
  private final CutReplay replay;
  private final RollupWriters writers;
  private final SessionStore sessions;
  private final IngestMetrics metrics;
  private final int maxWeight;
  private final Runnable requestRound;

  /** These lanes have a cut that was committed before the start, but never checkpointed. */
  private final Queue<LaneLease.Lane> interrupted = new ArrayDeque<>();

  private PendingDeltas pending = new PendingDeltas();
  private @Nullable SealedCut inFlight;
  private Activity activity = Activity.IDLE;
  private CutStage cutStage = CutStage.NONE;
  private EarlyRound earlyRound = EarlyRound.ALLOWED;
  private int retainedRows;

  public Flusher(
      Vertx vertx,
      LaneLease lease,
      CutStore cutStore,
      CutReplay replay,
      RollupWriters writers,
      SessionStore sessions,
      IngestMetrics metrics,
      int maxWeight,
      Runnable requestRound) {
    this.vertx = vertx;
    this.cutStore = cutStore;
    this.replay = replay;
    this.writers = writers;
    this.sessions = sessions;
    this.metrics = metrics;
    this.maxWeight = maxWeight;
    this.requestRound = requestRound;
    lease.lanes().values().stream()
        .filter(lane -> lane.cut() > lane.checkpoint().position())
        .forEach(interrupted::add);
  }

  @Override
  public void add(PendingDeltas batch) {
    pending.add(batch);
    requestRoundIfFull();
  }

  /** Later events must find the sessions as an interrupted cut left them, so they wait for it. */
  @Override
  public boolean isFull() {
    return !interrupted.isEmpty()
        || pending.weight() + retainedRows >= maxWeight
        || pending.rawBytes() >= MAX_CUT_RAW_BYTES;
  }

  /** In the first step of a round, the worker seals a cut and commits where it ends. */
  public Future<CutOffer> offerCut() {
    return runStep(this::chooseCut);
  }

  /** In the second step, a worker that offered a cut sends it to the writers. */
  public Future<Void> writeCut(FlushRound round) {
    return runStep(() -> writeAndCheckpoint(round));
  }

  public void requestRoundIfFull() {
    if (earlyRound == EarlyRound.ALLOWED && isFull()) {
      earlyRound = EarlyRound.REQUESTED;
      requestRound.run();
    }
  }

  /** The next owner of the lanes replays the cut in flight, so its rows stop counting here. */
  public void stop() {
    setRetainedRows(0);
    activity = Activity.STOPPED;
  }

  private Future<CutOffer> chooseCut() {
    if (earlyRound == EarlyRound.REQUESTED) {
      earlyRound = EarlyRound.ALLOWED;
    }
    if (inFlight != null) {
      return cutStage == CutStage.COMMITTED
          ? Future.succeededFuture(CutOffer.OLD_CUT)
          : commit(inFlight).map(CutOffer.OLD_CUT);
    }
    if (!interrupted.isEmpty()) {
      return replay.rebuild(interrupted.element()).compose(this::commit).map(CutOffer.OLD_CUT);
    }
    if (pending.isEmpty()) {
      return Future.succeededFuture(CutOffer.NOTHING);
    }
    SealedCut sealedCut = pending.seal();
    pending = new PendingDeltas();
    return commit(sealedCut).map(CutOffer.FRESH_CUT);
  }

  private Future<?> commit(SealedCut sealedCut) {
    inFlight = sealedCut;
    cutStage = CutStage.SEALED;
    return cutStore
        .storeEndPositions(sealedCut.cut())
        .onSuccess(done -> cutStage = CutStage.COMMITTED);
  }

  private Future<Void> writeAndCheckpoint(FlushRound round) {
    if (cutStage != CutStage.COMMITTED) {
      return Future.failedFuture(outOfStep());
    }
    SealedCut sealedCut = requireNonNull(inFlight);
    return writers
        .write(sealedCut.cut(), round)
        .compose(written -> cutStore.checkpoint(sealedCut))
        .onSuccess(
            checkpointed -> {
              sessions.markSaved(sealedCut.sessions());
              interrupted.poll();
              inFlight = null;
              cutStage = CutStage.NONE;
              Notices.FLUSHED.publish(vertx, new Notices.FlushedProjects(sealedCut.projectIds()));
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
    requestRoundIfFull();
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
