package dev.stackroll.analytics.backfill;

import dev.stackroll.analytics.Services;
import dev.stackroll.model.bus.Endpoint;
import io.vertx.core.DeploymentOptions;
import io.vertx.core.Future;
import io.vertx.core.ThreadingModel;
import io.vertx.core.VerticleBase;
import io.vertx.core.Vertx;

/** Rebuilds the history of new definitions, and deletes the rows of dropped ones. */
public final class BackfillVerticle extends VerticleBase {
  private final Services services;

  public BackfillVerticle(Services services) {
    this.services = services;
  }

  /** Starts new work ahead of the timer. If the call is lost, the timer makes up for it. */
  public static void wake(Vertx vertx) {
    ChoresVerticle.WAKE.ask(vertx, Endpoint.Nothing.NOTHING);
  }

  @Override
  public Future<?> start() {
    return vertx.deployVerticle(
        new ChoresVerticle(vertx, services),
        new DeploymentOptions().setThreadingModel(ThreadingModel.WORKER));
  }
}
