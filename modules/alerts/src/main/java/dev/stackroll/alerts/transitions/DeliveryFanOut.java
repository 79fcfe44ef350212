package dev.stackroll.alerts.transitions;

import dev.stackroll.alerts.delivery.DeliveryLog;
import dev.stackroll.alerts.transitions.TransitionNotice.Transition;
import dev.stackroll.alerts.webhooks.Alert;
import dev.stackroll.alerts.webhooks.Webhook;
import dev.stackroll.alerts.webhooks.WebhookStore;
import dev.stackroll.postgres.ColumnArrays;
import dev.stackroll.postgres.Sql;
import io.vertx.core.Future;
import io.vertx.sqlclient.Row;
import io.vertx.sqlclient.SqlConnection;
import io.vertx.sqlclient.Tuple;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Gives each transition a delivery at every webhook that wants it: pending, or else throttled. */
final class DeliveryFanOut {
  private static final int MAX_PENDING_PER_WEBHOOK = 1_000;
  private static final Duration THROTTLE_WINDOW = Duration.ofHours(1);

  private static final String LOCK_WEBHOOKS =
      "SELECT id FROM webhooks WHERE project_id = ANY($1) AND enabled ORDER BY id FOR NO KEY"
          + " UPDATE";

  /** This is apart from the locking statement, so that it sees what the last lock holder added. */
  private static final String SELECT_LOADS =
      """
      SELECT * FROM webhooks, LATERAL (
        SELECT count(*) FILTER (WHERE state = 'pending') AS pending,
               count(*) FILTER (WHERE delivery.created_at > $2) AS recent
        FROM webhook_deliveries AS delivery
        WHERE webhook_id = webhooks.id AND state <> 'throttled' AND event <> 'test') AS load
      WHERE id = ANY($1)
      """;

  private static final String INSERT_DELIVERIES =
      """
      WITH added AS (
        INSERT INTO webhook_deliveries (webhook_id, event, stack_id, title, type, release, total,
                                        happened_at, error, state, next_attempt_at, created_at)
        SELECT entry.*, CASE WHEN reason IS NULL THEN 'pending' ELSE 'throttled' END,
               CASE WHEN reason IS NULL THEN $10::timestamptz END, $10
        FROM unnest($1::bigint[], $2::text[], $3::text[], $4::text[], $5::text[], $6::text[],
                    $7::bigint[], $8::timestamptz[], $9::text[])
          AS entry (webhook_id, event, stack_id, title, type, release, total, happened_at, reason)
        RETURNING webhook_id, state)
      UPDATE webhooks SET held_back = held_back + throttled
      FROM (SELECT webhook_id, count(*) AS throttled FROM added WHERE state = 'throttled' GROUP BY 1) AS held
      WHERE id = webhook_id
      """;

  private record WebhookLoad(Webhook webhook, long pending, long inLastHour) {
    static WebhookLoad read(Row row) {
      return new WebhookLoad(WebhookStore.read(row), row.getLong("pending"), row.getLong("recent"));
    }

    /** Says why the webhook has no room after that many more deliveries, or null if it has. */
    @Nullable String throttleReason(int more) {
      int maxPerHour = webhook.definition().maxPerHour();
      if (inLastHour + more >= maxPerHour) {
        return "The webhook has had its %d alerts in the last hour. Raise its limit for more."
            .formatted(maxPerHour);
      }
      return pending + more >= MAX_PENDING_PER_WEBHOOK
          ? "%d alerts are waiting for this webhook already. Mend its target."
              .formatted(MAX_PENDING_PER_WEBHOOK)
          : null;
    }
  }

  private record NewDelivery(long webhookId, Alert alert, @Nullable String throttleReason) {}

  private DeliveryFanOut() {}

  /** Gives the number of throttled deliveries. */
  static Future<Long> add(SqlConnection transaction, List<Transition> transitions, Instant now) {
    Tuple projectIds = ColumnArrays.of(transitions).bigint(Transition::projectId).tuple();
    return Sql.query(transaction, LOCK_WEBHOOKS, projectIds, row -> row.getLong(0))
        .compose(webhookIds -> addTo(transaction, webhookIds, transitions, now));
  }

  private static Future<Long> addTo(
      SqlConnection transaction, List<Long> webhookIds, List<Transition> transitions, Instant now) {
    if (webhookIds.isEmpty()) {
      return Future.succeededFuture(0L);
    }
    Tuple arguments = ColumnArrays.of(webhookIds).bigint(id -> id).tuple();
    arguments.addValue(Sql.time(now.minus(THROTTLE_WINDOW)));
    return Sql.query(transaction, SELECT_LOADS, arguments, WebhookLoad::read)
        .compose(loads -> insert(transaction, planDeliveries(loads, transitions), now))
        .compose(throttled -> DeliveryLog.trim(transaction, webhookIds).map(throttled));
  }

  private static List<NewDelivery> planDeliveries(
      List<WebhookLoad> loads, List<Transition> transitions) {
    List<NewDelivery> deliveries = new ArrayList<>();
    for (WebhookLoad load : loads) {
      Webhook webhook = load.webhook();
      int admitted = 0;
      for (Transition transition : transitions) {
        Alert alert = toAlert(transition);
        if (transition.projectId() == webhook.projectId()
            && webhook.definition().events().contains(alert.event())) {
          String throttleReason = load.throttleReason(admitted);
          deliveries.add(new NewDelivery(webhook.id(), alert, throttleReason));
          admitted += throttleReason == null ? 1 : 0;
        }
      }
    }
    return deliveries;
  }

  private static Alert toAlert(Transition stack) {
    Alert.Event event =
        switch (stack.kind()) {
          case CREATED -> Alert.Event.STACK_CREATED;
          case REGRESSED -> Alert.Event.STACK_REGRESSED;
        };
    Instant time = Instant.ofEpochMilli(stack.timeMillis());
    return new Alert(
        event, stack.stackId(), stack.title(), stack.type(), stack.release(), stack.total(), time);
  }

  private static Future<Long> insert(
      SqlConnection transaction, List<NewDelivery> deliveries, Instant now) {
    ColumnArrays<NewDelivery> columns =
        ColumnArrays.of(deliveries)
            .bigint(NewDelivery::webhookId)
            .text(delivery -> delivery.alert().event().key())
            .text(delivery -> delivery.alert().stackId())
            .text(delivery -> delivery.alert().title())
            .text(delivery -> delivery.alert().type())
            .text(delivery -> delivery.alert().release())
            .bigint(delivery -> delivery.alert().total())
            .time(delivery -> delivery.alert().time())
            .text(NewDelivery::throttleReason);
    return transaction
        .preparedQuery(INSERT_DELIVERIES)
        .execute(columns.tuple().addValue(Sql.time(now)))
        .map(deliveries.stream().filter(delivery -> delivery.throttleReason() != null).count());
  }
}
