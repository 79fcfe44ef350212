package dev.stackroll.analytics.removal;

import dev.stackroll.analytics.Chores;
import dev.stackroll.analytics.Services;
import dev.stackroll.catalog.AnalyticsRules;
import dev.stackroll.catalog.Database;
import dev.stackroll.catalog.Projects;
import dev.stackroll.ingest.WritePath;
import dev.stackroll.model.bus.Endpoint;
import dev.stackroll.search.Elasticsearch;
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

  /** After the journal's replay, but soon enough for a server that never runs for an hour. */
  private static final Duration FIRST_SWEEP = Duration.ofMinutes(10);

  private final Database database;
  private final Elasticsearch elasticsearch;
  private final WritePath writePath;
  private final Projects projects;
  private final AnalyticsRules analyticsRules;
  private final Clock clock;
  private final MeterRegistry meters;

  /** Apart, so that no erasure or change of retention waits for a sweep. */
  private final Chores erasures = new Chores("erasures");

  private final Chores sweeps = new Chores("sweeps");

  // SHIM: use the other constructor.
  public RemovalVerticle(Services services) {
    this(
        services.database(),
        services.elasticsearch(),
        services.writePath(),
        services.projects(),
        services.rules(),
        services.clock(),
        services.meters());
  }

  public RemovalVerticle(
      Database database,
      Elasticsearch elasticsearch,
      WritePath writePath,
      Projects projects,
      AnalyticsRules analyticsRules,
      Clock clock,
      MeterRegistry meters) {
    this.database = database;
    this.elasticsearch = elasticsearch;
    this.writePath = writePath;
    this.projects = projects;
    this.analyticsRules = analyticsRules;
    this.clock = clock;
    this.meters = meters;
  }

  @Override
  public Future<?> start() {
    var sweep =
        new Sweep(
            database,
            elasticsearch,
            writePath,
            projects,
            analyticsRules,
            clock,
            meters,
            new ProjectDeletion(vertx, database, elasticsearch, writePath, projects, clock));
    finishDeletions();
    vertx.setPeriodic(
        FIRST_SWEEP.toMillis(), SWEEP_INTERVAL.toMillis(), tick -> inBackground(sweep::run));
    return Future.all(
        Removal.ERASE.serve(vertx, this::erase),
        Removal.EXPIRE.serve(
            vertx, expired -> erasures.run(() -> sweep.run(expired)).map(Endpoint.Nothing.NOTHING)),
        Removal.DELETE_PROJECT.serve(vertx, this::deleteProject),
        Removal.SWEEP.serve(vertx, nothing -> sweeps.run(sweep::run).map(nothing)));
  }

  @Override
  public Future<?> stop() {
    erasures.stop();
    sweeps.stop();
    return Future.succeededFuture();
  }

  private Future<Long> erase(Removal.Person person) {
    Instant asked = clock.instant();
    return erasures.call(
        () -> new Erasure(vertx, database, elasticsearch, writePath).erase(person, asked));
  }

  private Future<Endpoint.Nothing> deleteProject(long id) {
    // A failure may only have lost the reply to the commit.
    return projects
        .markDeleted(id)
        .andThen(outcome -> finishDeletions())
        .map(Endpoint.Nothing.NOTHING);
  }

  private void finishDeletions() {
    var deletion = new ProjectDeletion(vertx, database, elasticsearch, writePath, projects, clock);
    inBackground(() -> deletion.pending().forEach(deletion::finish));
  }

  private void inBackground(Runnable work) {
    sweeps
        .run(work)
        .onFailure(
            failure -> {
              if (!sweeps.isStopped()) {
                LOG.warn(
                    "Some data that should go stays until the next sweep: {}", failure.toString());
              }
            });
  }
}
