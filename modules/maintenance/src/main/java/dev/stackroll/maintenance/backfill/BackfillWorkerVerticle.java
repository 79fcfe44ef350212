package dev.stackroll.maintenance.backfill;

import com.google.common.base.Stopwatch;
import com.google.common.primitives.Longs;
import dev.stackroll.analytics.rules.RuleChanges;
import dev.stackroll.ingest.WritePath;
import dev.stackroll.messaging.SerialJob;
import dev.stackroll.postgres.Database;
import io.vertx.core.AsyncResult;
import io.vertx.core.Future;
import io.vertx.core.VerticleBase;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Gives each job a step in turn, until none is left. It decodes and sums events, so it must be
 * deployed as a worker.
 */
final class BackfillWorkerVerticle extends VerticleBase {
  private static final Logger LOG = LoggerFactory.getLogger(BackfillWorkerVerticle.class);
  private static final Duration RETRY_INTERVAL = Duration.ofSeconds(2);

  /** With this many events in the journal, ingestion needs the stores more. */
  private static final long BUSY_BACKLOG = 10_000;

  /** The jobs then get a fifth of the time, so that they still end. */
  private static final int REST_PER_WORK = 4;

  /** A step that took longer was waiting for a store, and not using it. */
  private static final Duration LONGEST_REST = Duration.ofSeconds(5);

  private final Backfiller backfiller;
  private final DroppedRowsCleaner cleaner;
  private final WritePath writePath;
  private final Database ownPool;
  private final SerialJob rounds = new SerialJob("Listing the backfills", this::runRound);
  private final Set<String> failedSinceWaking = new HashSet<>();
  private final Set<String> loggedFailures = new HashSet<>();
  private boolean stopped;

  BackfillWorkerVerticle(
      Backfiller backfiller, DroppedRowsCleaner cleaner, WritePath writePath, Database ownPool) {
    this.backfiller = backfiller;
    this.cleaner = cleaner;
    this.writePath = writePath;
    this.ownPool = ownPool;
  }

  @Override
  public Future<?> start() {
    vertx.setPeriodic(1, RETRY_INTERVAL.toMillis(), tick -> wake());
    return RuleChanges.WAKE_BACKFILL.serve(
        vertx,
        nothing -> {
          wake();
          return Future.succeededFuture(nothing);
        });
  }

  /** It waits for no step, since one that is cut short commits either all or nothing. */
  @Override
  public Future<?> stop() {
    stopped = true;
    rounds.stop();
    return ownPool.close();
  }

  private void wake() {
    failedSinceWaking.clear();
    rounds.requestRun();
  }

  private Future<?> runRound() {
    return backfiller
        .jobs()
        .compose(backfills -> cleaner.jobs().compose(drops -> stepEach(backfills, drops)));
  }

  private Future<?> stepEach(List<MaintenanceJob> backfills, List<MaintenanceJob> drops) {
    List<MaintenanceJob> jobs = Stream.concat(backfills.stream(), drops.stream()).toList();
    loggedFailures.retainAll(jobs.stream().map(MaintenanceJob::name).collect(Collectors.toSet()));
    List<MaintenanceJob> due =
        jobs.stream().filter(job -> !failedSinceWaking.contains(job.name())).toList();
    Future<?> steps = Future.succeededFuture();
    for (MaintenanceJob job : due) {
      steps = steps.compose(previous -> stopped ? Future.succeededFuture() : step(job));
    }
    // A job that took a step may have more to do, so another round follows.
    return due.isEmpty() ? steps : steps.onSuccess(done -> rounds.requestRun());
  }

  private Future<Void> step(MaintenanceJob job) {
    Stopwatch working = Stopwatch.createStarted();
    return job.step()
        .get()
        .andThen(outcome -> noteOutcome(job, outcome))
        .transform(outcome -> giveWayToIngestion(working.elapsed()));
  }

  private void noteOutcome(MaintenanceJob job, AsyncResult<?> outcome) {
    if (outcome.succeeded()) {
      loggedFailures.remove(job.name());
      return;
    }
    failedSinceWaking.add(job.name());
    if (!stopped && loggedFailures.add(job.name())) {
      LOG.warn("{} failed, and is retried until it works", job.name(), outcome.cause());
    }
  }

  private Future<Void> giveWayToIngestion(Duration worked) {
    if (stopped || writePath.backlog() < BUSY_BACKLOG) {
      return Future.succeededFuture();
    }
    return vertx.timer(
        Longs.constrainToRange(REST_PER_WORK * worked.toMillis(), 1, LONGEST_REST.toMillis()));
  }
}
