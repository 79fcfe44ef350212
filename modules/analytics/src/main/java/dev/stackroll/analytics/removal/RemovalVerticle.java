package dev.stackroll.analytics.removal;

import dev.stackroll.analytics.Chores;
import dev.stackroll.analytics.Services;
import dev.stackroll.model.bus.Endpoint;
import io.vertx.core.Future;
import io.vertx.core.VerticleBase;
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

  private final Services services;

  /** Apart, so that no erasure or change of retention waits for a sweep. */
  private final Chores erasures = new Chores("erasures");

  private final Chores sweeps = new Chores("sweeps");

  public RemovalVerticle(Services services) {
    this.services = services;
  }

  @Override
  public Future<?> start() {
    var sweep = new Sweep(services, new ProjectDeletion(vertx, services));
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
    Instant asked = services.clock().instant();
    return erasures.call(() -> new Erasure(vertx, services).erase(person, asked));
  }

  private Future<Endpoint.Nothing> deleteProject(long id) {
    // A failure may only have lost the reply to the commit.
    return services
        .projects()
        .markDeleted(id)
        .andThen(outcome -> finishDeletions())
        .map(Endpoint.Nothing.NOTHING);
  }

  private void finishDeletions() {
    var deletion = new ProjectDeletion(vertx, services);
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
