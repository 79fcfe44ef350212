package dev.stackroll.alerts;

import dev.stackroll.catalog.Database;
import dev.stackroll.model.bus.Notices;
import io.vertx.core.Future;
import io.vertx.core.VerticleBase;
import java.time.Duration;

/** Announces transitions. Any number may run over one database. */
public final class AlertsVerticle extends VerticleBase {
  /** For transitions whose notice was missed. */
  private static final Duration FALLBACK_INTERVAL = Duration.ofSeconds(10);

  private final Database database;

  @SuppressWarnings("NullAway.Init")
  private Announcer announcer;

  public AlertsVerticle(Database database) {
    this.database = database;
  }

  @Override
  public Future<?> start() {
    announcer = new Announcer(vertx, database);
    vertx.setPeriodic(1, FALLBACK_INTERVAL.toMillis(), tick -> announcer.wake());
    return Notices.STACKS_CHANGED.subscribe(vertx, announcer::copied).completion();
  }

  @Override
  public Future<?> stop() {
    return announcer.stop();
  }
}
