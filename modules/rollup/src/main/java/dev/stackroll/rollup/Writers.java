package dev.stackroll.rollup;

import dev.stackroll.catalog.Database;
import dev.stackroll.model.Problem;
import dev.stackroll.rollup.WriterVerticle.Piece;
import io.micrometer.core.instrument.MeterRegistry;
import io.vertx.core.DeploymentOptions;
import io.vertx.core.Future;
import io.vertx.core.ThreadingModel;
import io.vertx.core.Vertx;
import java.time.Clock;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The pool of rollup writers, as a worker sees it. Usable from any verticle. */
public final class Writers {
  private static final Logger LOG = LoggerFactory.getLogger(Writers.class);

  private final Vertx vertx;
  private final int count;
  private final String deployment;

  private Writers(Vertx vertx, int count, String deployment) {
    this.vertx = vertx;
    this.count = count;
    this.deployment = deployment;
  }

  public static Future<Writers> deploy(
      Vertx vertx, int count, Database database, Clock clock, MeterRegistry meters) {
    return deploy(vertx, count, new RollupStore(database, clock)::apply, meters);
  }

  static Future<Writers> deploy(
      Vertx vertx, int count, Function<List<Cut>, Future<Rows>> store, MeterRegistry meters) {
    var next = new AtomicInteger();
    // Merging a large flush takes too long for an event loop.
    var options =
        new DeploymentOptions().setInstances(count).setThreadingModel(ThreadingModel.WORKER);
    return vertx
        .deployVerticle(() -> new WriterVerticle(next.getAndIncrement(), store, meters), options)
        .map(deployment -> new Writers(vertx, count, deployment));
  }

  /**
   * Posts one piece to every writer and waits for them all. After a failure, any part of the cut
   * may be stored: send the same cut again, and no later one of its lanes until that succeeds.
   */
  public Future<Void> write(Cut cut, Round round) {
    List<Future<?>> replies =
        IntStream.range(0, count).<Future<?>>mapToObj(writer -> post(cut, round, writer)).toList();
    return Future.join(replies)
        .<Void>mapEmpty()
        .recover(any -> Future.failedFuture(firstFailure(replies)));
  }

  public Future<Void> undeploy() {
    return vertx.undeploy(deployment);
  }

  private Future<?> post(Cut cut, Round round, int writer) {
    return WriterVerticle.WRITE.at(writer).ask(vertx, new Piece(round, cut.shareOf(writer, count)));
  }

  /** Only one failure can be passed on, so those that differ from it are logged. */
  private static Problem firstFailure(List<Future<?>> replies) {
    List<Throwable> failures = replies.stream().filter(Future::failed).map(Future::cause).toList();
    Throwable first = failures.get(0);
    Set<String> reported = new HashSet<>(Set.of(first.toString()));
    for (Throwable other : failures) {
      if (reported.add(other.toString())) {
        LOG.warn("Another rollup writer failed in the same flush", other);
      }
    }
    return new Problem(
        Problem.Code.STORAGE_FAILURE,
        "The rollups could not be written; their events stay in the journal. " + first.getMessage(),
        first);
  }
}
