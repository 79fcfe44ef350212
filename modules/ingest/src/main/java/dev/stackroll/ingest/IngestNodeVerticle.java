package dev.stackroll.ingest;

import dev.stackroll.ingest.deadletter.DeadLetters;
import dev.stackroll.ingest.journal.JournalBacklog;
import dev.stackroll.ingest.support.IngestMetrics;
import dev.stackroll.ingest.support.IngestMetrics.Counts;
import dev.stackroll.messaging.Endpoint;
import dev.stackroll.messaging.Endpoint.Nothing;
import dev.stackroll.messaging.RemoteCodec;
import dev.stackroll.postgres.Database;
import io.vertx.core.Future;
import io.vertx.core.VerticleBase;
import java.time.Duration;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Runs on every node of a cluster, whatever its roles. It keeps the size of the journal up to date,
 * and serves the node's health counts and the replay of dead letters.
 */
final class IngestNodeVerticle extends VerticleBase {
  static final Endpoint<Nothing, Counts> COUNTS =
      new Endpoint<>(
          "node.counts",
          Duration.ofSeconds(15),
          new RemoteCodec<>(RemoteCodec.Target.NAMED_NODE) {});

  private static final Logger LOG = LoggerFactory.getLogger(IngestNodeVerticle.class);

  /** Posts may carry the journal past its limit for this long. */
  private static final Duration READING_INTERVAL = Duration.ofMillis(500);

  private final Database database;
  private final JournalBacklog backlog;
  private final IngestMetrics metrics;
  private final DeadLetters deadLetters;
  private Future<Void> reading = Future.succeededFuture();

  IngestNodeVerticle(
      Database database, JournalBacklog backlog, IngestMetrics metrics, DeadLetters deadLetters) {
    this.database = database;
    this.backlog = backlog;
    this.metrics = metrics;
    this.deadLetters = deadLetters;
  }

  @Override
  public Future<?> start() {
    vertx.setPeriodic(READING_INTERVAL.toMillis(), tick -> readIfIdle());
    return Future.all(
        backlog.refresh(database),
        COUNTS.serve(vertx, nothing -> Future.succeededFuture(metrics.counts())),
        DeadLetters.REPLAY.serve(vertx, deadLetters::replayHere));
  }

  private void readIfIdle() {
    if (reading.isComplete()) {
      reading =
          backlog
              .refresh(database)
              .onFailure(failure -> LOG.debug("The journal's size is not known", failure));
    }
  }
}
