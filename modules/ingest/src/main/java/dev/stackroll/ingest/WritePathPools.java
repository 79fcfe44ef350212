package dev.stackroll.ingest;

import dev.stackroll.postgres.Database;
import dev.stackroll.postgres.PostgresSettings;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import io.vertx.core.WorkerExecutor;
import java.time.Duration;

/**
 * The write path's connection pools and thread pools. Each stage has its own, so that accepting
 * never queues behind indexing or the writers.
 *
 * @param intake for what a post needs before its commit, such as salts and idempotency keys
 * @param indexing for reading the journal and sessions, and for cuts and dead letters
 */
record WritePathPools(
    Database intake,
    Database accepting,
    Database indexing,
    Database writing,
    WorkerExecutor parsers,
    WorkerExecutor decoders) {

  /** The four pools stay within 26 connections, of PostgreSQL's usual 100. */
  private static final int MAX_CONNECTIONS_PER_POOL = 8;

  private static final int INTAKE_CONNECTIONS = 2;

  /** A sender is waiting, and a quick refusal serves it better than a long wait. */
  private static final Duration POST_CONNECTION_WAIT = Duration.ofSeconds(3);

  /** Many workers or writers take turns on a few connections. */
  private static final Duration BACKGROUND_CONNECTION_WAIT = Duration.ofSeconds(30);

  static WritePathPools open(Vertx vertx, IngestionSettings settings, PostgresSettings postgres) {
    int accepting = Math.min(settings.workers(), MAX_CONNECTIONS_PER_POOL);
    // A worker reads and flushes at the same time; one more serves an admin or the sweeper.
    int indexing = Math.min(2 * settings.workers() + 1, MAX_CONNECTIONS_PER_POOL);
    int writing = Math.min(settings.rollupWriters(), MAX_CONNECTIONS_PER_POOL);
    int cores = Runtime.getRuntime().availableProcessors();
    return new WritePathPools(
        Database.forKeyLookups(vertx, postgres, "intake", INTAKE_CONNECTIONS, POST_CONNECTION_WAIT),
        Database.forKeyLookups(vertx, postgres, "accept", accepting, POST_CONNECTION_WAIT),
        Database.forKeyLookups(vertx, postgres, "follow", indexing, BACKGROUND_CONNECTION_WAIT),
        Database.forKeyLookups(vertx, postgres, "write", writing, BACKGROUND_CONNECTION_WAIT),
        vertx.createSharedWorkerExecutor("stackroll-parse", cores),
        vertx.createSharedWorkerExecutor("stackroll-decode", cores));
  }

  Future<?> close() {
    return Future.join(
        intake.close(),
        accepting.close(),
        indexing.close(),
        writing.close(),
        parsers.close(),
        decoders.close());
  }
}
