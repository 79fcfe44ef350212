package dev.stackroll.server.cluster;

import dev.stackroll.analytics.Chores;
import dev.stackroll.ingest.WritePath;
import dev.stackroll.model.bus.Layout;
import dev.stackroll.model.bus.Membership;
import io.vertx.core.Future;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Keeps what this node runs in step with the layout. It takes its steps on a thread of its own. */
final class Assignment {
  private static final Logger LOG = LoggerFactory.getLogger(Assignment.class);

  private final Membership membership;
  private final WritePath writePath;
  private final ClusterNode.Duties duties;
  private final Chores steps = new Chores("assignments");
  private final AtomicBoolean queued = new AtomicBoolean();

  private long term;
  private @Nullable Long dutySeat;
  private Runnable stopDuties = () -> {};
  private boolean failing;
  private boolean ended;

  Assignment(Membership membership, WritePath writePath, ClusterNode.Duties duties) {
    this.membership = membership;
    this.writePath = writePath;
    this.duties = duties;
  }

  /** Returns at once. What fails is tried again at the next call. */
  void follow() {
    if (!queued.getAndSet(true)) {
      steps.run(this::step);
    }
  }

  /** Completes when the steps that were asked for so far have been taken. */
  Future<Void> settled() {
    return steps.run(() -> {});
  }

  /** Stops the duties, and follows no further. */
  Future<Void> end() {
    return steps
        .run(
            () -> {
              ended = true;
              holdDuties(null);
            })
        .andThen(outcome -> steps.stop());
  }

  private void step() {
    queued.set(false);
    if (ended) {
      return;
    }
    Layout layout = membership.layout();
    try {
      if (layout.term() != term) {
        writePath.assign(layout).await();
        term = layout.term();
      }
      holdDuties(layout.hasDuties() ? layout.seats().get(layout.self()) : null);
      failing = false;
    } catch (RuntimeException failure) {
      if (!failing && layout.term() == membership.layout().term()) {
        LOG.warn(
            "This node has yet to take its share of term {}: {}",
            layout.term(),
            failure.toString());
        failing = true;
      }
    }
  }

  private void holdDuties(@Nullable Long seat) {
    if (Objects.equals(seat, dutySeat)) {
      return;
    }
    Runnable stop = stopDuties;
    stopDuties = () -> {};
    dutySeat = null;
    stop.run();
    if (seat != null) {
      stopDuties = duties.start(seat);
      dutySeat = seat;
      LOG.info("This node has the duties that run once");
    }
  }
}
