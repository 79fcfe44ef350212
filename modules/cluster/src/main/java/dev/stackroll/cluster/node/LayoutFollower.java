package dev.stackroll.cluster.node;

import com.google.common.util.concurrent.ThreadFactoryBuilder;
import dev.stackroll.cluster.ClusterLayout;
import dev.stackroll.cluster.ClusterMembership;
import dev.stackroll.messaging.SerialJob;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Starts and stops this node's workers, writers and singleton jobs as the layout changes. Call it
 * from the heartbeat's event loop. Its steps block, so it takes them on a thread of its own.
 */
final class LayoutFollower {
  private static final Logger LOG = LoggerFactory.getLogger(LayoutFollower.class);

  private final ClusterMembership membership;
  private final Function<ClusterLayout, Future<?>> assignWritePath;
  private final ClusterNode.SingletonJobs singletonJobs;
  private final SerialJob steps =
      new SerialJob("Taking this node's share of the work", () -> onOwnThread(this::step));
  private final ExecutorService thread =
      Executors.newSingleThreadExecutor(
          new ThreadFactoryBuilder()
              .setNameFormat("stackroll-assignments")
              .setDaemon(true)
              .build());

  private long term;
  private @Nullable Long singletonSeat;
  private Runnable stopSingletonJobs = () -> {};

  LayoutFollower(
      ClusterMembership membership,
      Function<ClusterLayout, Future<?>> assignWritePath,
      ClusterNode.SingletonJobs singletonJobs) {
    this.membership = membership;
    this.assignWritePath = assignWritePath;
    this.singletonJobs = singletonJobs;
  }

  /** Whatever fails is tried again at the next call. */
  Future<Void> follow() {
    return steps.requestRun().otherwiseEmpty();
  }

  /** Stops the singleton jobs, and follows no further layout. */
  Future<Void> stop() {
    return steps
        .stop()
        .compose(idle -> onOwnThread(() -> runSingletonJobsAt(null)))
        .andThen(outcome -> thread.shutdown());
  }

  private void step() {
    ClusterLayout layout = membership.layout();
    try {
      if (layout.term() != term) {
        assignWritePath.apply(layout).await();
        term = layout.term();
      }
      runSingletonJobsAt(layout.runsSingletonJobs() ? layout.seats().get(layout.self()) : null);
    } catch (RuntimeException failure) {
      // The share of a term that has ended meanwhile is expected to fail, and needs no warning.
      if (layout.term() == membership.layout().term()) {
        throw failure;
      }
    }
  }

  /** The jobs are fenced by their seat, so a new seat restarts them. A null seat stops them. */
  private void runSingletonJobsAt(@Nullable Long seat) {
    if (Objects.equals(seat, singletonSeat)) {
      return;
    }
    Runnable stop = stopSingletonJobs;
    stopSingletonJobs = () -> {};
    singletonSeat = null;
    stop.run();
    if (seat != null) {
      stopSingletonJobs = singletonJobs.start(seat);
      singletonSeat = seat;
      LOG.info("This node runs the singleton jobs");
    }
  }

  private Future<Void> onOwnThread(Runnable step) {
    return Future.fromCompletionStage(
            CompletableFuture.runAsync(step, thread), Vertx.currentContext())
        .recover(wrapped -> Future.failedFuture(wrapped.getCause()));
  }
}
