package dev.stackroll.ingest;

import dev.stackroll.catalog.Database;
import dev.stackroll.model.bus.Endpoint;
import dev.stackroll.model.bus.Endpoint.Nothing;
import dev.stackroll.model.bus.Wire;
import io.vertx.core.Future;
import io.vertx.core.VerticleBase;
import java.time.Duration;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Runs on every node of a cluster, whatever its roles. It keeps the size of the journal up to date,
 * and serves the node's health counts and the replay of dead letters.
 */
final class NodeVerticle extends VerticleBase {
  /** The figures of {@link PipelineHealth} that each node keeps for itself. */
  record Counts(long retainedRows, long eventsAccepted, long flushFailures) {
    static Counts of(IngestMetrics metrics) {
      return new Counts(metrics.retainedRows(), metrics.eventsAccepted(), metrics.flushFailures());
    }

    Counts plus(Counts other) {
      return new Counts(
          retainedRows + other.retainedRows,
          eventsAccepted + other.eventsAccepted,
          flushFailures + other.flushFailures);
    }
  }

  static final Endpoint<Nothing, Counts> COUNTS =
      new Endpoint<>("node.counts", Duration.ofSeconds(15), new Wire<>(Wire.Home.NAMED) {});

  private static final Logger LOG = LoggerFactory.getLogger(NodeVerticle.class);

  /** Posts may carry the journal past its limit for this long. */
  private static final Duration READING_INTERVAL = Duration.ofMillis(500);

  private final Database database;
  private final Backlog backlog;
  private final IngestMetrics metrics;
  private final DeadLetters deadLetters;
  private Future<Void> reading = Future.succeededFuture();

  NodeVerticle(Database database, Backlog backlog, IngestMetrics metrics, DeadLetters deadLetters) {
    this.database = database;
    this.backlog = backlog;
    this.metrics = metrics;
    this.deadLetters = deadLetters;
  }

  @Override
  public Future<?> start() {
    vertx.setPeriodic(READING_INTERVAL.toMillis(), tick -> readIfIdle());
    return Future.all(
        backlog.read(database),
        COUNTS.serve(vertx, nothing -> Future.succeededFuture(Counts.of(metrics))),
        DeadLetters.REPLAY.serve(vertx, deadLetters::replayHere));
  }

  private void readIfIdle() {
    if (reading.isComplete()) {
      reading =
          backlog
              .read(database)
              .onFailure(failure -> LOG.debug("The journal's size is not known", failure));
    }
  }
}
