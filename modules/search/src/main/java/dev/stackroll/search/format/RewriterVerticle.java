package dev.stackroll.search.format;

import dev.stackroll.messaging.SerialJob;
import dev.stackroll.postgres.Database;
import dev.stackroll.search.client.Elasticsearch;
import io.vertx.core.Future;
import io.vertx.core.VerticleBase;
import java.time.Duration;

/** Runs the {@link DocumentRewriter} in the background until it is done. Deploy exactly one. */
public final class RewriterVerticle extends VerticleBase {
  /** A batch is held in memory twice over, and an event can be large. */
  private static final int BATCH_SIZE = 100;

  /** The pause leaves room for ingestion, and caps a rewrite at 4,000 events a second. */
  private static final Duration PAUSE_BETWEEN_BATCHES = Duration.ofMillis(25);

  private static final Duration RETRY_DELAY = Duration.ofSeconds(5);
  private static final Duration STOP_WAIT = Duration.ofSeconds(3);

  private final Elasticsearch elasticsearch;
  private final RewriteProgress progress;
  private final IndexFormat format;
  private final SerialJob batches = new SerialJob("Rewriting stored events", this::rewriteBatch);
  private boolean finished;

  public RewriterVerticle(Elasticsearch elasticsearch, Database database, IndexFormat format) {
    this.elasticsearch = elasticsearch;
    this.format = format;
    progress = new RewriteProgress(database);
  }

  @Override
  public Future<?> start() {
    scheduleBatch();
    return Future.succeededFuture();
  }

  @Override
  public Future<?> stop() {
    finished = true;
    return batches.stop().timeout(STOP_WAIT).otherwiseEmpty();
  }

  private void scheduleBatch() {
    if (!finished) {
      Duration delay = batches.lastRunFailed() ? RETRY_DELAY : PAUSE_BETWEEN_BATCHES;
      vertx.setTimer(
          delay.toMillis(), due -> batches.requestRun().onComplete(outcome -> scheduleBatch()));
    }
  }

  private Future<?> rewriteBatch() {
    return new DocumentRewriter(vertx, elasticsearch, progress, format, BATCH_SIZE)
        .rewriteNextBatch()
        .onSuccess(hadWork -> finished |= !hadWork);
  }
}
