package dev.stackroll.ingest.flush;

import dev.stackroll.cluster.ClusterLayout;
import dev.stackroll.ingest.flush.Flusher.CutOffer;
import dev.stackroll.ingest.indexing.JournalIndexer;
import dev.stackroll.ingest.journal.JournalBacklog;
import dev.stackroll.ingest.support.AsyncLoops;
import dev.stackroll.ingest.support.IngestMetrics;
import dev.stackroll.messaging.Endpoint;
import dev.stackroll.messaging.Endpoint.Nothing;
import dev.stackroll.messaging.RemoteCodec;
import dev.stackroll.messaging.SerialJob;
import dev.stackroll.model.Problem;
import dev.stackroll.rollup.writer.FlushRound;
import io.micrometer.core.instrument.Timer;
import io.vertx.core.Future;
import io.vertx.core.VerticleBase;
import io.vertx.core.Vertx;
import java.time.Duration;
import java.util.List;
import java.util.stream.IntStream;

/**
 * Runs the flush rounds, in which every worker's {@link Flusher} cuts and writes at the same time,
 * so that a writer can merge their pieces. A round with nothing to write touches no store.
 */
public final class FlushCoordinatorVerticle extends VerticleBase {
  /** Answers once everything accepted before is indexed and in the rollups. */
  public static final Endpoint<Nothing, Nothing> FLUSH =
      new Endpoint<>(
          "flush.all",
          JournalIndexer.CATCH_UP.timeout().plusMinutes(10),
          new RemoteCodec<>(RemoteCodec.Target.NAMED_NODE) {});

  private static final Endpoint<Nothing, Nothing> REQUEST_ROUND =
      new Endpoint<>(
          "flush.call-round",
          Duration.ofSeconds(30),
          new RemoteCodec<>(RemoteCodec.Target.NAMED_NODE) {});

  /**
   * When the journal is this many flush intervals behind, the timer starts only one round in as
   * many. Old events gain little from more, and rewriting the same rows would slow the catch-up.
   */
  private static final int INTERVALS_WHEN_BEHIND = 5;

  private final Duration flushInterval;
  private final ClusterLayout layout;
  private final JournalBacklog backlog;
  private final IngestMetrics metrics;

  private final SerialJob flushes = new SerialJob("Flushing", this::runRounds);
  private boolean stopped;
  private long rounds;
  private int ticksSinceRound;

  public FlushCoordinatorVerticle(
      Duration flushInterval, ClusterLayout layout, JournalBacklog backlog, IngestMetrics metrics) {
    this.layout = layout;
    this.backlog = backlog;
    this.flushInterval = flushInterval;
    this.metrics = metrics;
  }

  /** Asks for a round ahead of the timer. If the call is lost, the timer makes up for it. */
  public static void requestRound(Vertx vertx, ClusterLayout layout) {
    layout.atCoordinator(REQUEST_ROUND).ask(vertx, Nothing.NOTHING);
  }

  @Override
  public Future<?> start() {
    vertx.setPeriodic(flushInterval.toMillis(), tick -> tick());
    return Future.all(
            layout.atCoordinator(FLUSH).serve(vertx, nothing -> flushAccepted().map(nothing)),
            layout.atCoordinator(REQUEST_ROUND).serve(vertx, this::startEarlyRound))
        // Interrupted cuts, and buffers that filled before now, need not wait for the timer.
        .onSuccess(serving -> flushIndexed());
  }

  /** This does not wait for the round under way, and does not report it if it then fails. */
  @Override
  public Future<?> stop() {
    stopped = true;
    flushes.stop();
    return Future.succeededFuture();
  }

  private Future<Nothing> startEarlyRound(Nothing nothing) {
    flushIndexed();
    return Future.succeededFuture(nothing);
  }

  private void tick() {
    Duration lag = flushInterval.multipliedBy(INTERVALS_WHEN_BEHIND);
    boolean behind = !flushes.lastRunFailed() && backlog.age().compareTo(lag) > 0;
    if (++ticksSinceRound >= (behind ? INTERVALS_WHEN_BEHIND : 1) && !flushes.isRunning()) {
      flushIndexed();
    }
  }

  private Future<Void> flushAccepted() {
    // Workers that hold a failed cut may have stopped reading, and would never catch up.
    Future<Void> unblocked = flushes.lastRunFailed() ? flushIndexed() : Future.succeededFuture();
    return unblocked
        .compose(retried -> Future.all(askWorkers(JournalIndexer.CATCH_UP)))
        .compose(caughtUp -> flushIndexed());
  }

  /** Completes once everything that the workers have indexed by now is in the rollups. */
  private Future<Void> flushIndexed() {
    return flushes
        .requestRun()
        .recover(failure -> Future.failedFuture(stopped ? stopping(failure) : failure));
  }

  private static Problem stopping(Throwable cause) {
    return new Problem(
        Problem.Code.STORAGE_FAILURE, "Flushing has stopped. Try again shortly.", cause);
  }

  private Future<Void> runRounds() {
    ticksSinceRound = 0;
    return AsyncLoops.whileTrue(this::runRound)
        .onFailure(
            failure -> {
              if (!stopped) {
                metrics.flushFailed();
              }
            });
  }

  /** Returns whether another round must follow. One worker's failure does not hold up the rest. */
  private Future<Boolean> runRound() {
    Timer.Sample started = Timer.start();
    List<Future<CutOffer>> offers = askWorkers(Flusher.CUT);
    return Future.join(offers)
        .transform(answered -> write(offers, started))
        .compose(written -> Future.all(offers))
        .map(all -> offers.stream().anyMatch(offer -> offer.result() == CutOffer.OLD_CUT));
  }

  private Future<?> write(List<Future<CutOffer>> offers, Timer.Sample started) {
    List<Integer> senders =
        IntStream.range(0, offers.size())
            .filter(worker -> offers.get(worker).succeeded())
            .filter(worker -> offers.get(worker).result() != CutOffer.NOTHING)
            .boxed()
            .toList();
    if (senders.isEmpty()) {
      return Future.succeededFuture();
    }
    var round = new FlushRound(++rounds, senders.size());
    return Future.join(
            senders.stream()
                .map(worker -> layout.atWorker(Flusher.WRITE, worker).ask(vertx, round))
                .toList())
        .onSuccess(written -> metrics.flushed(started));
  }

  private <R> List<Future<R>> askWorkers(Endpoint<Nothing, R> endpoint) {
    return IntStream.range(0, layout.workers().size())
        .mapToObj(worker -> layout.atWorker(endpoint, worker).ask(vertx, Nothing.NOTHING))
        .toList();
  }
}
