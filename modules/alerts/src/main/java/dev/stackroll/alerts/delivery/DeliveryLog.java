package dev.stackroll.alerts.delivery;

import dev.stackroll.alerts.outbound.AttemptOutcome;
import dev.stackroll.alerts.webhooks.Alert;
import dev.stackroll.alerts.webhooks.Webhook;
import dev.stackroll.alerts.webhooks.WebhookStore;
import dev.stackroll.model.Problem;
import dev.stackroll.model.query.Page;
import dev.stackroll.postgres.ColumnArrays;
import dev.stackroll.postgres.Database;
import dev.stackroll.postgres.Sql;
import io.vertx.core.Future;
import io.vertx.sqlclient.SqlConnection;
import io.vertx.sqlclient.Tuple;
import java.time.Duration;
import java.time.Instant;
import java.util.Collection;
import java.util.List;
import java.util.UUID;

/** The history of each webhook's deliveries, as its owner reads it, bounded in number and age. */
public record DeliveryLog(Database database) {
  /**
   * The limit is for each state, so that a flood of throttled alerts pushes out no others. It must
   * hold an hour's deliveries, because the throttle counts those rows.
   */
  private static final int MAX_KEPT_PER_STATE = Webhook.MAX_PER_HOUR;

  private static final Duration RETENTION = Duration.ofDays(30);

  /** The limit keeps an expiry's transaction short. */
  private static final int MAX_EXPIRED_AT_ONCE = 10_000;

  private static final String SELECT_PAGE =
      """
      SELECT delivery.id, message_id, event, stack_id, title, type, release, total, happened_at,
             delivery.held_back, state, attempts, response_status, error, delivery.created_at,
             CASE state WHEN 'pending' THEN greatest(next_attempt_at, paused_until) END AS next_attempt_at
      FROM webhook_deliveries AS delivery JOIN webhooks ON webhooks.id = webhook_id
      WHERE webhook_id = $1 AND delivery.id < $2
      ORDER BY delivery.id DESC LIMIT $3
      """;

  private static final String ADD_TEST =
      """
      INSERT INTO webhook_deliveries (webhook_id, message_id, event, title, happened_at, created_at,
                                      state, attempts, response_status, error)
      SELECT id, $2, 'test', $3, $4, $4, $5, 1, $6, $7 FROM webhooks WHERE id = $1 FOR NO KEY UPDATE
      RETURNING *
      """;

  private static final String TRIM =
      """
      DELETE FROM webhook_deliveries WHERE id = ANY(ARRAY(
        SELECT id
        FROM (SELECT id, row_number() OVER (PARTITION BY webhook_id, state ORDER BY id DESC) AS age
              FROM webhook_deliveries WHERE webhook_id = ANY($1) AND state <> 'pending') AS ranked
        WHERE age > $2))
      """;

  private static final String EXPIRE =
      """
      DELETE FROM webhook_deliveries WHERE id = ANY(ARRAY(
        SELECT id FROM webhook_deliveries WHERE created_at < $1 LIMIT $2 FOR UPDATE SKIP LOCKED))
      """;

  /** Gives the deliveries below an id, newest first. */
  public Future<Page<Delivery>> page(Webhook webhook, long belowId, int limit) {
    return database
        .query(SELECT_PAGE, Tuple.of(webhook.id(), belowId, limit + 1), Delivery::read)
        .map(
            rows ->
                rows.size() <= limit
                    ? new Page<>(rows, null, null, null)
                    : new Page<>(
                        rows.subList(0, limit), null, "" + rows.get(limit - 1).id(), null));
  }

  Future<Delivery> addTest(Webhook webhook, UUID messageId, Alert alert, AttemptOutcome outcome) {
    Tuple arguments =
        Tuple.of(
            webhook.id(),
            messageId,
            alert.title(),
            Sql.time(alert.time()),
            (outcome.isDelivered() ? Delivery.State.DELIVERED : Delivery.State.FAILED).key(),
            outcome.status(),
            outcome.error());
    var attempt = new Webhook.Attempt(alert.time(), outcome.error());
    return database
        .transaction(
            transaction ->
                WebhookStore.setLastAttempt(transaction, webhook, attempt)
                    .compose(set -> Sql.query(transaction, ADD_TEST, arguments, Delivery::read))
                    .compose(added -> trim(transaction, List.of(webhook.id())).map(added)))
        .map(added -> Sql.first(added).orElseThrow(DeliveryLog::deletedDuringTest));
  }

  private static Problem deletedDuringTest() {
    return new Problem(Problem.Code.NOT_FOUND, "The webhook was deleted during its test.");
  }

  /** The caller must hold the locks of these webhooks. */
  public static Future<?> trim(SqlConnection transaction, Collection<Long> webhookIds) {
    return transaction
        .preparedQuery(TRIM)
        .execute(
            ColumnArrays.of(webhookIds)
                .bigint(id -> id)
                .tuple()
                .addLong((long) MAX_KEPT_PER_STATE));
  }

  public Future<Void> expire(Instant now) {
    return database.execute(EXPIRE, Tuple.of(Sql.time(now.minus(RETENTION)), MAX_EXPIRED_AT_ONCE));
  }
}
