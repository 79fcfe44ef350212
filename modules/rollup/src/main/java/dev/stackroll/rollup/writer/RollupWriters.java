package dev.stackroll.rollup.writer;

import dev.stackroll.cluster.ClusterLayout;
import dev.stackroll.cluster.NodeRole;
import dev.stackroll.model.Problem;
import dev.stackroll.postgres.Database;
import dev.stackroll.rollup.rows.Cut;
import dev.stackroll.rollup.rows.RowDeltas;
import dev.stackroll.rollup.rows.WriteRouting;
import dev.stackroll.rollup.writer.RollupWriterVerticle.Piece;
import io.micrometer.core.instrument.MeterRegistry;
import io.vertx.core.DeploymentOptions;
import io.vertx.core.Future;
import io.vertx.core.ThreadingModel;
import io.vertx.core.Vertx;
import java.time.Clock;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The pool of rollup writers, as a worker sees it. It may be called from any verticle.
 *
 * @param deployment null on a node that has no writers of its own
 */
public record RollupWriters(Vertx vertx, ClusterLayout layout, @Nullable String deployment) {
  private static final Logger LOG = LoggerFactory.getLogger(RollupWriters.class);

  /** Takes over this node's partitions, and deploys its share of the pool. */
  public static Future<RollupWriters> deploy(
      Vertx vertx, ClusterLayout layout, Database database, Clock clock, MeterRegistry meters) {
    if (layout.ownWriters().isEmpty()) {
      return Future.succeededFuture(new RollupWriters(vertx, layout, null));
    }
    var store = new RollupStore(database, clock, layout.term());
    Future<Void> taken =
        layout.isAlone()
            ? Future.succeededFuture()
            : store.take(WriteRouting.partitionsOf(layout.ownWriters(), layout.writers().size()));
    return taken.compose(held -> deploy(vertx, layout, store::apply, meters));
  }

  static Future<RollupWriters> deploy(
      Vertx vertx,
      ClusterLayout layout,
      Function<List<Cut>, Future<RowDeltas>> store,
      MeterRegistry meters) {
    List<Integer> own = layout.ownWriters();
    var addresses =
        own.stream().map(writer -> layout.atWriter(RollupWriterVerticle.WRITE, writer)).iterator();
    Supplier<RollupWriterVerticle> newWriter =
        () -> new RollupWriterVerticle(addresses.next(), store, meters);
    // Merging a large flush takes too long for an event loop.
    var options =
        new DeploymentOptions().setInstances(own.size()).setThreadingModel(ThreadingModel.WORKER);
    return vertx
        .deployVerticle(newWriter, options)
        .map(deployment -> new RollupWriters(vertx, layout, deployment));
  }

  /**
   * Posts one piece to every writer and waits for them all. After a failure, any part of the cut
   * may be stored: send the same cut again, and no later one of its lanes until that succeeds.
   */
  public Future<Void> write(Cut cut, FlushRound round) {
    layout.requireRole(NodeRole.WRITER);
    List<Future<?>> replies = new ArrayList<>();
    int writers = layout.writers().size();
    for (int writer = 0; writer < writers; writer++) {
      var piece = new Piece(round, cut.shareOf(writer, writers));
      replies.add(layout.atWriter(RollupWriterVerticle.WRITE, writer).ask(vertx, piece));
    }
    return Future.join(replies)
        .<Void>mapEmpty()
        .recover(any -> Future.failedFuture(firstFailure(replies)));
  }

  public Future<Void> undeploy() {
    return deployment == null ? Future.succeededFuture() : vertx.undeploy(deployment);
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
