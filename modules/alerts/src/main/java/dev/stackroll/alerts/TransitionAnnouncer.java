package dev.stackroll.alerts;

import static dev.stackroll.model.bus.Endpoint.Nothing.NOTHING;

import dev.stackroll.alerts.Transitions.Transition;
import dev.stackroll.catalog.Database;
import dev.stackroll.model.bus.Copier;
import dev.stackroll.model.bus.Notices;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import java.time.Clock;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Takes each transition once reads show its stack, and passes it to the outbox and the bus. */
final class TransitionAnnouncer {
  /** Stacks remembered between passes. Any others wait until they are clean, or copied again. */
  private static final int MAX_COPIED = 20_000;

  private static final Duration REFRESH_WAIT = Duration.ofSeconds(5);

  private record Taken(List<Transition> transitions, long throttled) {}

  private final Vertx vertx;
  private final Database database;
  private final Clock clock;
  private final DeliveryMetrics metrics;
  private final Runnable wakeSender;
  private final TransitionStore transitions;
  private final Passes passes = new Passes("Announcing new and regressed stacks", this::pass);
  private final Map<String, Long> copiedTotals = new HashMap<>();
  private boolean started;

  TransitionAnnouncer(
      Vertx vertx, Database database, Clock clock, DeliveryMetrics metrics, Runnable wakeSender) {
    this.vertx = vertx;
    this.database = database;
    this.clock = clock;
    this.metrics = metrics;
    this.wakeSender = wakeSender;
    transitions = new TransitionStore(database);
  }

  void copied(Notices.StacksChanged notice) {
    if (copiedTotals.size() < MAX_COPIED) {
      notice.stacks().forEach(stack -> copiedTotals.merge(stack.id(), stack.total(), Math::max));
    }
    wake();
  }

  /** Until then, transitions stay in their table. */
  void start() {
    started = true;
    wake();
  }

  void wake() {
    if (started) {
      passes.ask();
    }
  }

  Future<?> stop() {
    return passes.stop();
  }

  private Future<Void> pass() {
    Map<String, Long> totals = Map.copyOf(copiedTotals);
    copiedTotals.clear();
    return transitions.shown(totals).compose(ids -> announce(ids, totals));
  }

  private Future<Void> announce(List<Long> ids, Map<String, Long> totals) {
    if (ids.isEmpty()) {
      return Future.succeededFuture();
    }
    return refreshEvents()
        .compose(refreshed -> take(ids))
        .onSuccess(
            taken -> {
              publish(taken);
              if (ids.size() == Transitions.MAX_TRANSITIONS) {
                totals.forEach((id, total) -> copiedTotals.merge(id, total, Math::max));
                wake();
              }
            })
        .mapEmpty();
  }

  /** So that whoever follows an alert finds the event. If that fails, the alert matters more. */
  private Future<?> refreshEvents() {
    return Copier.REFRESH.within(REFRESH_WAIT).ask(vertx, NOTHING).otherwiseEmpty();
  }

  private Future<Taken> take(List<Long> ids) {
    return database.transaction(
        transaction ->
            TransitionStore.take(transaction, ids)
                .compose(
                    taken ->
                        DeliveryFanOut.add(transaction, taken, clock.instant())
                            .map(throttled -> new Taken(taken, throttled))));
  }

  private void publish(Taken taken) {
    if (!taken.transitions().isEmpty()) {
      metrics.count(Delivery.State.THROTTLED, taken.throttled());
      wakeSender.run();
      Transitions.NOTICE.publish(vertx, new Transitions(taken.transitions()));
    }
  }
}
