package dev.stackroll.ingest;

import dev.stackroll.catalog.Database;
import dev.stackroll.catalog.Sql;
import io.vertx.core.Future;
import io.vertx.core.VerticleBase;
import io.vertx.sqlclient.Tuple;
import java.time.Duration;
import java.time.Instant;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Removes expired claims, salts and session snapshots in the background. */
final class Sweeper extends VerticleBase {
  private static final Logger LOG = LoggerFactory.getLogger(Sweeper.class);
  private static final Duration INTERVAL = Duration.ofMinutes(1);

  /** Far longer than any post takes from its arrival to the journal. */
  private static final Duration ON_THE_WAY = Duration.ofHours(1);

  /** Keeps each sweep's locks brief. */
  private static final int BATCH = 10_000;

  /** A record that still waits in the journal must find what it would have found on arrival. */
  private static final String SWEEP_SESSIONS =
      """
      WITH swept AS (
        DELETE FROM sessions WHERE ctid = ANY(ARRAY(
          SELECT ctid FROM sessions WHERE expires_at < $1
          ORDER BY expires_at LIMIT %d FOR UPDATE SKIP LOCKED))
        RETURNING visitor)
      SELECT count(*) FROM swept
      """
          .formatted(BATCH);

  private final Wiring wiring;
  private Future<Void> sweeping = Future.succeededFuture();

  Sweeper(Wiring wiring) {
    this.wiring = wiring;
  }

  @Override
  public Future<?> start() {
    vertx.setPeriodic(INTERVAL.toMillis(), tick -> sweepIfIdle());
    return Future.succeededFuture();
  }

  Future<Void> sweep() {
    Database database = wiring.resources().following();
    Instant unseen = wiring.clock().instant().minus(wiring.backlog().age()).minus(ON_THE_WAY);
    return new Claims(database, wiring.clock())
        .sweep()
        .compose(claims -> Salts.sweep(database, wiring.clock().instant()))
        .compose(
            salts ->
                Loops.whileTrue(
                    () ->
                        database
                            .query(
                                SWEEP_SESSIONS, Tuple.of(Sql.time(unseen)), row -> row.getLong(0))
                            .map(swept -> swept.get(0) == BATCH)));
  }

  private void sweepIfIdle() {
    if (sweeping.isComplete()) {
      sweeping =
          sweep().onFailure(e -> LOG.warn("What has expired stays for now: {}", e.toString()));
    }
  }
}
