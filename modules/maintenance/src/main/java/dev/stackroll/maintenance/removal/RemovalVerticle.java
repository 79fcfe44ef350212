package dev.stackroll.maintenance.removal;

import dev.stackroll.analytics.rules.RuleChanges;
import dev.stackroll.catalog.projects.AnalyticsRulesStore;
import dev.stackroll.catalog.projects.Projects;
import dev.stackroll.ingest.WritePath;
import dev.stackroll.maintenance.BlockingJobQueue;
import dev.stackroll.messaging.Endpoint.Nothing;
import dev.stackroll.postgres.Database;
import dev.stackroll.search.client.Elasticsearch;
import dev.stackroll.search.documents.DocumentRemover;
import dev.stackroll.search.documents.IndexDiskSpace;
import io.micrometer.core.instrument.MeterRegistry;
import io.vertx.core.Future;
import io.vertx.core.VerticleBase;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Removes what has expired, or was erased or deleted. Deploy exactly one. */
public final class RemovalVerticle extends VerticleBase {
  private static final Logger LOG = LoggerFactory.getLogger(RemovalVerticle.class);
  private static final Duration SWEEP_INTERVAL = Duration.ofHours(1);

  /** This is after the journal's replay, but soon enough for a server that runs only briefly. */
  private static final Duration FIRST_SWEEP_DELAY = Duration.ofMinutes(10);

  private final Projects projects;
  private final Clock clock;
  private final Database database;
  private final Elasticsearch elasticsearch;
  private final WritePath writePath;
  private final AnalyticsRulesStore rulesStore;
  private final MeterRegistry meters;

  /** Erasures and changes of retention have their own thread, so that they wait for no sweep. */
  private final BlockingJobQueue erasureThread = new BlockingJobQueue("erasures");

  private final BlockingJobQueue sweepThread = new BlockingJobQueue("sweeps");
  private volatile boolean stopped;

  public RemovalVerticle(
      Database database,
      Elasticsearch elasticsearch,
      WritePath writePath,
      Projects projects,
      AnalyticsRulesStore rulesStore,
      Clock clock,
      MeterRegistry meters) {
    this.database = database;
    this.elasticsearch = elasticsearch;
    this.writePath = writePath;
    this.projects = projects;
    this.rulesStore = rulesStore;
    this.clock = clock;
    this.meters = meters;
  }

  @Override
  public Future<?> start() {
    var rows = new RowDeleter(database);
    var documents = new DocumentDeleter(new DocumentRemover(elasticsearch));
    var changes = new RuleChanges(vertx, database, projects, clock);
    var erasure =
        new PersonErasure(vertx, database, elasticsearch, writePath, rows, documents, changes);
    var deletion =
        new ProjectDeletion(vertx, elasticsearch, writePath, projects, clock, rows, documents);
    var rowExpiry = new RollupRowExpiry(rows);
    var rawExpiry = new RawEventExpiry(rows, documents, elasticsearch.names());
    var indices =
        new IndexExpiry(database, new IndexDiskSpace(elasticsearch), elasticsearch.names());
    var sweep =
        new RetentionSweep(
            writePath,
            projects,
            rulesStore,
            clock,
            meters,
            deletion,
            rowExpiry,
            rawExpiry,
            indices);
    finishDeletions(deletion);
    vertx.setPeriodic(
        FIRST_SWEEP_DELAY.toMillis(),
        SWEEP_INTERVAL.toMillis(),
        tick -> inBackground(sweep::removeAll));
    return Future.all(
        RemovalEndpoints.ERASE.serve(vertx, person -> erase(erasure, person)),
        RuleChanges.EXPIRE.serve(
            vertx,
            expiry -> erasureThread.run(() -> sweep.removeOnly(expiry)).map(Nothing.NOTHING)),
        RemovalEndpoints.DELETE_PROJECT.serve(vertx, id -> deleteProject(id, deletion)),
        RemovalEndpoints.SWEEP.serve(
            vertx, nothing -> sweepThread.run(sweep::removeAll).map(nothing)));
  }

  @Override
  public Future<?> stop() {
    stopped = true;
    erasureThread.stop();
    sweepThread.stop();
    return Future.succeededFuture();
  }

  private Future<RemovalEndpoints.Erased> erase(
      PersonErasure erasure, RemovalEndpoints.Person person) {
    Instant requestedAt = clock.instant();
    return erasureThread.call(() -> erasure.erase(person, requestedAt));
  }

  private Future<Nothing> deleteProject(long id, ProjectDeletion deletion) {
    // A failure may only have lost the reply to the commit.
    return projects
        .markDeleted(id)
        .andThen(outcome -> finishDeletions(deletion))
        .map(Nothing.NOTHING);
  }

  private void finishDeletions(ProjectDeletion deletion) {
    inBackground(() -> projects.deletedIds().await().forEach(deletion::finish));
  }

  private void inBackground(Runnable work) {
    sweepThread.run(work).onFailure(this::logFailure);
  }

  private void logFailure(Throwable failure) {
    if (!stopped) {
      LOG.warn("Some data that should go stays until the next sweep: {}", failure.toString());
    }
  }
}
