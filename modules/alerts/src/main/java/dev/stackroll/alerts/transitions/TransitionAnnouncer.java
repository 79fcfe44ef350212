package dev.stackroll.alerts.transitions;

import static dev.stackroll.messaging.Endpoint.Nothing.NOTHING;

import dev.stackroll.alerts.delivery.Delivery;
import dev.stackroll.alerts.delivery.DeliveryMetrics;
import dev.stackroll.alerts.transitions.TransitionNotice.Transition;
import dev.stackroll.messaging.Notices;
import dev.stackroll.messaging.SerialJob;
import dev.stackroll.postgres.Database;
import dev.stackroll.search.endpoints.CopierEndpoints;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import io.vertx.sqlclient.SqlConnection;
import java.time.Clock;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Passes each recorded transition to the outbox and the bus. It waits until reads show the stack,
 * so that the link in an alert works at once.
 */
public final class TransitionAnnouncer {
  /** A stack beyond this many waits until it is copied again, or has no uncopied change. */
  private static final int MAX_COPIED_TOTALS = 20_000;

  private static final Duration REFRESH_TIMEOUT = Duration.ofSeconds(5);

  private record Batch(List<Transition> transitions, long throttled) {}

  private final Vertx vertx;
  private final Database database;
  private final Clock clock;
  private final DeliveryMetrics metrics;
  private final Runnable wakeSender;
  private final SerialJob job = new SerialJob("Announcing new and regressed stacks", this::run);
  private final Map<String, Long> copiedTotals = new HashMap<>();
  private boolean started;

  public TransitionAnnouncer(
      Vertx vertx, Database database, Clock clock, DeliveryMetrics metrics, Runnable wakeSender) {
    this.vertx = vertx;
    this.database = database;
    this.clock = clock;
    this.metrics = metrics;
    this.wakeSender = wakeSender;
  }

  public void onStacksCopied(Notices.StacksChanged notice) {
    if (copiedTotals.size() < MAX_COPIED_TOTALS) {
      notice.stacks().forEach(stack -> copiedTotals.merge(stack.id(), stack.total(), Math::max));
    }
    wake();
  }

  /** Until this is called, transitions stay in their table. */
  public void start() {
    started = true;
    wake();
  }

  public void wake() {
    if (started) {
      job.requestRun();
    }
  }

  public Future<?> stop() {
    return job.stop();
  }

  private Future<?> run() {
    Map<String, Long> totals = Map.copyOf(copiedTotals);
    copiedTotals.clear();
    return TransitionStore.findReadable(database, totals).compose(ids -> announce(ids, totals));
  }

  private Future<Batch> announce(List<Long> ids, Map<String, Long> totals) {
    if (ids.isEmpty()) {
      return Future.succeededFuture();
    }
    return refreshEvents()
        .compose(refreshed -> database.transaction(transaction -> moveToOutbox(transaction, ids)))
        .onSuccess(
            batch -> {
              publish(batch);
              boolean mayBeMore = ids.size() == TransitionNotice.MAX_TRANSITIONS;
              if (mayBeMore) {
                totals.forEach((id, total) -> copiedTotals.merge(id, total, Math::max));
                wake();
              }
            });
  }

  /** Whoever follows an alert should find its event, but a failed refresh must not delay it. */
  private Future<?> refreshEvents() {
    return CopierEndpoints.REFRESH
        .withTimeout(REFRESH_TIMEOUT)
        .ask(vertx, NOTHING)
        .otherwiseEmpty();
  }

  private Future<Batch> moveToOutbox(SqlConnection transaction, List<Long> ids) {
    return TransitionStore.take(transaction, ids)
        .compose(
            taken ->
                DeliveryFanOut.add(transaction, taken, clock.instant())
                    .map(throttled -> new Batch(taken, throttled)));
  }

  private void publish(Batch batch) {
    if (!batch.transitions().isEmpty()) {
      metrics.count(Delivery.State.THROTTLED, batch.throttled());
      wakeSender.run();
      TransitionNotice.TOPIC.publish(vertx, new TransitionNotice(batch.transitions()));
    }
  }
}
