package dev.stackroll.ingest;

import io.vertx.core.Future;
import io.vertx.core.VerticleBase;
import java.time.Duration;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Removes expired claims in the background. */
final class ClaimSweeper extends VerticleBase {
  private static final Logger LOG = LoggerFactory.getLogger(ClaimSweeper.class);
  private static final Duration INTERVAL = Duration.ofMinutes(1);

  private final Claims claims;
  private Future<Void> sweeping = Future.succeededFuture();

  ClaimSweeper(Claims claims) {
    this.claims = claims;
  }

  @Override
  public Future<?> start() {
    vertx.setPeriodic(INTERVAL.toMillis(), tick -> sweepIfIdle());
    return Future.succeededFuture();
  }

  private void sweepIfIdle() {
    if (sweeping.isComplete()) {
      sweeping =
          claims.sweep().onFailure(e -> LOG.warn("Expired claims stay for now: {}", e.toString()));
    }
  }
}
