package dev.stackroll.alerts;

import static dev.stackroll.model.bus.Endpoint.Nothing.NOTHING;

import dev.stackroll.alerts.Transitions.Transition;
import dev.stackroll.catalog.Database;
import dev.stackroll.model.bus.Copier;
import dev.stackroll.model.bus.Notices;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Takes each transition once reads show its stack, and makes it known. */
final class Announcer {
  /** Stacks remembered between passes. Any others wait until they are clean, or copied again. */
  private static final int MAX_COPIED = 20_000;

  private static final Duration REFRESH_WAIT = Duration.ofSeconds(5);

  private final Vertx vertx;
  private final Database database;
  private final StackTransitions transitions;
  private final Passes passes = new Passes("Announcing new and regressed stacks", this::pass);
  private final Map<String, Long> copiedTotals = new HashMap<>();

  Announcer(Vertx vertx, Database database) {
    this.vertx = vertx;
    this.database = database;
    transitions = new StackTransitions(database);
  }

  void copied(Notices.StacksChanged notice) {
    if (copiedTotals.size() < MAX_COPIED) {
      notice.stacks().forEach(stack -> copiedTotals.merge(stack.id(), stack.total(), Math::max));
    }
    wake();
  }

  void wake() {
    passes.ask();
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
              if (!taken.isEmpty()) {
                Transitions.NOTICE.publish(vertx, new Transitions(taken));
              }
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

  private Future<List<Transition>> take(List<Long> ids) {
    return database.transaction(transaction -> StackTransitions.take(transaction, ids));
  }
}
