package dev.stackroll.analytics.backfill;

import com.google.common.base.Stopwatch;
import com.google.common.primitives.Longs;
import dev.stackroll.catalog.AnalyticsRules;
import dev.stackroll.catalog.Database;
import dev.stackroll.catalog.PostgresSettings;
import dev.stackroll.catalog.Projects;
import dev.stackroll.ingest.WritePath;
import dev.stackroll.model.bus.Endpoint;
import dev.stackroll.model.bus.Wire;
import dev.stackroll.search.Elasticsearch;
import io.vertx.core.Future;
import io.vertx.core.VerticleBase;
import io.vertx.core.Vertx;
import java.time.Clock;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Gives each chore a step in turn, until none is left. It decodes and sums, so deploy it as a
 * worker.
 */
final class ChoresVerticle extends VerticleBase {
  static final Endpoint<Endpoint.Nothing, Endpoint.Nothing> WAKE =
      new Endpoint<>("backfill.wake", Duration.ofSeconds(30), new Wire<>(Wire.Home.DUTIES) {});

  private static final Logger LOG = LoggerFactory.getLogger(ChoresVerticle.class);

  /** How often a chore that has failed is tried again. */
  private static final Duration INTERVAL = Duration.ofSeconds(2);

  private static final Duration CONNECTION_PATIENCE = Duration.ofSeconds(3);

  /** With this many events in the journal, ingestion needs the stores more. */
  private static final long BUSY_BACKLOG = 10_000;

  /** Chores then get a fifth of the time, so that they still end. */
  private static final int REST_PER_WORK = 4;

  /** A step that took longer was waiting for a store, and not using it. */
  private static final Duration LONGEST_REST = Duration.ofSeconds(5);

  private final WritePath writePath;
  private final Database keyed;
  private final Rebuilder rebuilder;
  private final DroppedRows droppedRows;

  /** The names of those that sit out the rounds until the next waking. */
  private final Set<String> failed = new HashSet<>();

  /** The names of those whose failure is in the log already. */
  private final Set<String> logged = new HashSet<>();

  private boolean running;
  private boolean woken;
  private boolean stopped;

  ChoresVerticle(
      Vertx vertx,
      Database database,
      PostgresSettings postgres,
      Elasticsearch elasticsearch,
      WritePath writePath,
      Projects projects,
      AnalyticsRules analyticsRules,
      Clock clock) {
    this.writePath = writePath;
    keyed = Database.keyed(vertx, postgres, "backfill", 1, CONNECTION_PATIENCE);
    rebuilder =
        new Rebuilder(
            vertx, database, elasticsearch, writePath, projects, analyticsRules, clock, keyed);
    droppedRows = new DroppedRows(database, writePath, keyed);
  }

  @Override
  public Future<?> start() {
    vertx.setPeriodic(1, INTERVAL.toMillis(), tick -> wake());
    return WAKE.serve(
        vertx,
        nothing -> {
          wake();
          return Future.succeededFuture(nothing);
        });
  }

  /** A step that is cut short commits whole or not at all. */
  @Override
  public Future<?> stop() {
    stopped = true;
    return keyed.close();
  }

  private void wake() {
    failed.clear();
    woken = true;
    runRound();
  }

  private void runRound() {
    if (running || stopped) {
      return;
    }
    running = true;
    woken = false;
    chores()
        .compose(this::stepEach)
        .onFailure(failure -> LOG.debug("The chores could not be listed", failure))
        .onComplete(
            worked -> {
              running = false;
              if (woken || (worked.succeeded() && worked.result())) {
                runRound();
              }
            });
  }

  private Future<List<Chore>> chores() {
    return rebuilder
        .chores()
        .compose(
            builds ->
                droppedRows
                    .chores()
                    .map(drops -> Stream.concat(builds.stream(), drops.stream()).toList()));
  }

  /** Gives whether any had its turn. */
  private Future<Boolean> stepEach(List<Chore> chores) {
    logged.retainAll(chores.stream().map(Chore::name).collect(Collectors.toSet()));
    Future<Boolean> worked = Future.succeededFuture(false);
    for (Chore chore : chores) {
      if (!failed.contains(chore.name())) {
        worked =
            worked.compose(
                previous -> stopped ? Future.succeededFuture(false) : step(chore).map(true));
      }
    }
    return worked;
  }

  private Future<?> step(Chore chore) {
    Stopwatch working = Stopwatch.createStarted();
    return chore
        .step()
        .get()
        .transform(
            outcome -> {
              if (stopped) {
                return Future.succeededFuture();
              }
              if (outcome.failed()) {
                noteFailure(chore, outcome.cause());
              } else {
                logged.remove(chore.name());
              }
              return giveWay(working.elapsed());
            });
  }

  private void noteFailure(Chore chore, Throwable failure) {
    failed.add(chore.name());
    if (logged.add(chore.name())) {
      LOG.warn("{} failed, and is retried until it works", chore.name(), failure);
    }
  }

  private Future<Void> giveWay(Duration worked) {
    if (writePath.backlog() < BUSY_BACKLOG) {
      return Future.succeededFuture();
    }
    return vertx.timer(
        Longs.constrainToRange(REST_PER_WORK * worked.toMillis(), 1, LONGEST_REST.toMillis()));
  }
}
