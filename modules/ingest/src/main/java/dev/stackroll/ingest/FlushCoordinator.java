package dev.stackroll.ingest;

import dev.stackroll.ingest.Flusher.Offer;
import dev.stackroll.model.bus.Endpoint;
import dev.stackroll.model.bus.Endpoint.Nothing;
import dev.stackroll.model.bus.Layout;
import dev.stackroll.model.bus.Wire;
import dev.stackroll.rollup.Round;
import io.micrometer.core.instrument.Timer;
import io.vertx.core.Future;
import io.vertx.core.Promise;
import io.vertx.core.VerticleBase;
import io.vertx.core.Vertx;
import java.time.Duration;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Makes all workers flush together, so that a writer can merge their pieces. Rounds never overlap,
 * and one in which no worker has anything to write touches no store.
 */
final class FlushCoordinator extends VerticleBase {
  /** Answers once everything accepted before is indexed and in the rollups. */
  static final Endpoint<Nothing, Nothing> FLUSH =
      new Endpoint<>(
          "flush.all",
          WorkerVerticle.CATCH_UP.timeout().plusMinutes(10),
          new Wire<>(Wire.Home.NAMED) {});

  private static final Endpoint<Nothing, Nothing> CALL_ROUND =
      new Endpoint<>("flush.call-round", Duration.ofSeconds(30), new Wire<>(Wire.Home.NAMED) {});

  private static final Logger LOG = LoggerFactory.getLogger(FlushCoordinator.class);

  /**
   * Events that have waited this many intervals gain little from a round in each, and rewriting the
   * same rows so often would slow the catch-up. So the timer then starts only one in as many.
   */
  private static final int INTERVALS_WHEN_BEHIND = 5;

  private final IngestionSettings settings;
  private final Layout layout;
  private final Backlog backlog;
  private final IngestMetrics metrics;

  /** Shared by all who ask while a round is running, since that one may have cut too early. */
  private @Nullable Promise<Void> next;

  private boolean running;
  private boolean stopped;
  private boolean failing;
  private long rounds;
  private int ticksSinceRound;

  FlushCoordinator(
      IngestionSettings settings, Layout layout, Backlog backlog, IngestMetrics metrics) {
    this.layout = layout;
    this.backlog = backlog;
    this.settings = settings;
    this.metrics = metrics;
  }

  /** Asks for a round ahead of the timer. If the call is lost, the timer makes up for it. */
  static void callRound(Vertx vertx, Layout layout) {
    layout.atCoordinator(CALL_ROUND).ask(vertx, Nothing.NOTHING);
  }

  @Override
  public Future<?> start() {
    vertx.setPeriodic(settings.flushInterval().toMillis(), tick -> tick());
    return Future.all(
            layout
                .atCoordinator(FLUSH)
                .serve(vertx, nothing -> flushAccepted().map(Nothing.NOTHING)),
            layout
                .atCoordinator(CALL_ROUND)
                .serve(
                    vertx,
                    nothing -> {
                      flushFolded();
                      return Future.succeededFuture(nothing);
                    }))
        // Interrupted cuts, and buffers that filled before now, need not wait for the timer.
        .onSuccess(serving -> flushFolded());
  }

  /** A round that the end of its term cuts short is no failure. */
  @Override
  public Future<?> stop() {
    stopped = true;
    return Future.succeededFuture();
  }

  private void tick() {
    Duration lag = settings.flushInterval().multipliedBy(INTERVALS_WHEN_BEHIND);
    boolean behind = !failing && backlog.age().compareTo(lag) > 0;
    if (++ticksSinceRound >= (behind ? INTERVALS_WHEN_BEHIND : 1) && !running) {
      flushFolded();
    }
  }

  private Future<Void> flushAccepted() {
    // Workers that hold a failed cut may have stopped reading, and would never catch up.
    Future<Void> unblocked = failing ? flushFolded() : Future.succeededFuture();
    return unblocked
        .compose(retried -> Future.all(askWorkers(WorkerVerticle.CATCH_UP)))
        .compose(caughtUp -> flushFolded());
  }

  /** Completes once all that the workers have folded by now is written. */
  private Future<Void> flushFolded() {
    Promise<Void> joined = next == null ? Promise.promise() : next;
    next = joined;
    runNext();
    return joined.future();
  }

  private void runNext() {
    Promise<Void> flushed = next;
    if (running || flushed == null) {
      return;
    }
    next = null;
    running = true;
    ticksSinceRound = 0;
    Loops.whileTrue(this::round)
        .onComplete(
            outcome -> {
              running = false;
              report(outcome.cause());
              flushed.handle(outcome);
              runNext();
            });
  }

  /** Gives whether another round must follow. One worker's failure does not hold up the rest. */
  private Future<Boolean> round() {
    Timer.Sample started = Timer.start();
    List<Future<Offer>> offers = askWorkers(WorkerVerticle.CUT);
    return Future.join(offers)
        .transform(answered -> write(offers, started))
        .compose(written -> Future.all(offers))
        .map(all -> offers.stream().anyMatch(offer -> offer.result() == Offer.OLD_CUT));
  }

  private Future<?> write(List<Future<Offer>> offers, Timer.Sample started) {
    List<Integer> senders =
        IntStream.range(0, offers.size())
            .filter(worker -> offers.get(worker).succeeded())
            .filter(worker -> offers.get(worker).result() != Offer.NOTHING)
            .boxed()
            .toList();
    if (senders.isEmpty()) {
      return Future.succeededFuture();
    }
    var round = new Round(++rounds, senders.size());
    return Future.join(
            senders.stream()
                .map(worker -> layout.atWorker(WorkerVerticle.WRITE, worker).ask(vertx, round))
                .toList())
        .onSuccess(written -> metrics.flushed(started));
  }

  private <R> List<Future<R>> askWorkers(Endpoint<Nothing, R> endpoint) {
    return IntStream.range(0, layout.workers().size())
        .mapToObj(worker -> layout.atWorker(endpoint, worker).ask(vertx, Nothing.NOTHING))
        .toList();
  }

  private void report(@Nullable Throwable failure) {
    if (stopped) {
      return;
    }
    if (failure != null) {
      metrics.flushFailed();
      if (!failing) {
        LOG.warn("A flush failed, and is retried until it works", failure);
      }
    } else if (failing) {
      LOG.info("Flushing works again");
    }
    failing = failure != null;
  }
}
