package dev.stackroll.alerts;

import com.google.common.collect.Maps;
import dev.stackroll.alerts.Delivery.State;
import dev.stackroll.catalog.Columns;
import dev.stackroll.catalog.Database;
import dev.stackroll.catalog.Sql;
import io.vertx.core.Future;
import io.vertx.sqlclient.Row;
import io.vertx.sqlclient.SqlConnection;
import io.vertx.sqlclient.Tuple;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ThreadLocalRandom;

/**
 * The pending deliveries. It is the webhook that is claimed, so that all processes together send it
 * one message at a time, and a slow target holds one sender's place at most.
 */
final class DeliveryOutbox {
  /** Far longer than an attempt. After it, the sender is taken for dead. */
  private static final Duration CLAIM_LIFE = Duration.ofMinutes(1);

  /** Longer than all retries, so it ends only those of a webhook that is disabled or paused. */
  private static final Duration PENDING_LIFE = Duration.ofDays(3);

  /** Those that have waited longest since their last turn go first. */
  private static final String LOCK_FREE =
      """
      SELECT webhooks.*, projects.name AS project_name
      FROM webhooks JOIN projects ON projects.id = project_id
      WHERE webhooks.id = ANY(ARRAY(
          SELECT webhook_id FROM webhook_deliveries WHERE state = 'pending' AND next_attempt_at <= $1))
        AND enabled AND NOT projects.deleted
        AND (greatest(claimed_until, paused_until) > $1) IS NOT TRUE
      ORDER BY claimed_until NULLS FIRST LIMIT $2
      FOR NO KEY UPDATE OF webhooks SKIP LOCKED
      """;

  /** A first attempt takes over the webhook's count of throttled alerts, and retries keep it. */
  private static final String CLAIM =
      """
      WITH claimed AS (
        UPDATE webhook_deliveries AS delivery
        SET attempts = attempts + 1,
            held_back = CASE attempts WHEN 0 THEN webhooks.held_back ELSE delivery.held_back END
        FROM webhooks
        WHERE webhooks.id = ANY($1) AND state = 'pending' AND delivery.id = (
          SELECT min(id) FROM webhook_deliveries
          WHERE webhook_id = webhooks.id AND state = 'pending' AND next_attempt_at <= $2)
        RETURNING delivery.*),
      held AS (
        UPDATE webhooks
        SET claimed_until = $3, held_back = CASE attempts WHEN 1 THEN 0 ELSE webhooks.held_back END
        FROM claimed WHERE webhooks.id = webhook_id)
      SELECT * FROM claimed
      """;

  /** What a target asked for holds only while it is still the webhook's. */
  private static final String RELEASE =
      """
      UPDATE webhooks
      SET claimed_until = $3, held_back = held_back + $4,
          paused_until = CASE WHEN url = $5 THEN $6::timestamptz END,
          enabled = enabled AND NOT (url = $5 AND $7)
      WHERE id = $1 AND claimed_until = $2
      RETURNING id
      """;

  private static final String SETTLE =
      """
      UPDATE webhook_deliveries SET (state, response_status, error, next_attempt_at) = ($2, $3, $4, $5)
      WHERE id = $1
      """;

  private static final String EXPIRE =
      """
      WITH free AS (
        SELECT id FROM webhooks
        WHERE id = ANY(ARRAY(
            SELECT webhook_id FROM webhook_deliveries WHERE state = 'pending' AND created_at < $2))
          AND (claimed_until > $1) IS NOT TRUE
        FOR NO KEY UPDATE SKIP LOCKED),
      expired AS (
        UPDATE webhook_deliveries SET state = 'failed', next_attempt_at = NULL, error = $3
        WHERE webhook_id IN (SELECT id FROM free) AND state = 'pending' AND created_at < $2
        RETURNING webhook_id, held_back),
      untold AS (
        UPDATE webhooks SET held_back = held_back + lost
        FROM (SELECT webhook_id, sum(held_back) AS lost FROM expired GROUP BY 1) AS each
        WHERE id = webhook_id)
      SELECT count(*) FROM expired
      """;

  record Recipient(Webhook webhook, String projectName) {}

  /** The right to make one attempt. Its end also tells it from any later claim. */
  record Claim(Recipient recipient, Delivery delivery, Instant until) {}

  private final Database database;

  DeliveryOutbox(Database database) {
    this.database = database;
  }

  /** The oldest due delivery of each of that many webhooks, at most. */
  Future<List<Claim>> claim(int limit, Instant now) {
    return database.transaction(
        transaction ->
            Sql.query(
                    transaction,
                    LOCK_FREE,
                    Tuple.of(Sql.time(now), limit),
                    DeliveryOutbox::recipient)
                .compose(free -> claim(transaction, free, now)));
  }

  /** Records an attempt and frees the webhook, unless the claim has passed to another sender. */
  Future<State> settle(Claim claim, AttemptOutcome outcome, Instant now) {
    Delivery delivery = claim.delivery();
    Webhook webhook = claim.recipient().webhook();
    boolean last = outcome.isGone() || delivery.attempts() >= RetrySchedule.MAX_ATTEMPTS;
    State state = outcome.isDelivered() ? State.DELIVERED : last ? State.FAILED : State.PENDING;
    Duration wait =
        RetrySchedule.after(delivery.attempts(), ThreadLocalRandom.current().nextDouble());
    Tuple release =
        Tuple.of(
            webhook.id(),
            Sql.time(claim.until()),
            Sql.time(now),
            state == State.FAILED ? delivery.heldBack() : 0L,
            webhook.definition().target().url().toString(),
            Sql.optionalTime(RetrySchedule.pauseEnd(outcome.retryAfter(), now).orElse(null)),
            outcome.isGone());
    Tuple settlement =
        Tuple.of(
            delivery.id(),
            Keys.of(state),
            outcome.status(),
            outcome.isGone()
                ? "The target answered with status 410, so the webhook has been disabled."
                : outcome.error(),
            state == State.PENDING ? Sql.time(now.plus(wait)) : null);
    return database.transaction(
        transaction ->
            Sql.query(transaction, RELEASE, release, row -> row.getLong(0))
                .compose(
                    released ->
                        released.isEmpty()
                            ? Future.succeededFuture(state)
                            : transaction.preparedQuery(SETTLE).execute(settlement).map(state)));
  }

  /** Fails those that have waited too long, and gives their number. */
  Future<Long> expire(Instant now) {
    String error = "It could not be sent within %d days.".formatted(PENDING_LIFE.toDays());
    return database
        .query(
            EXPIRE,
            Tuple.of(Sql.time(now), Sql.time(now.minus(PENDING_LIFE)), error),
            row -> row.getLong(0))
        .map(counts -> counts.get(0));
  }

  private static Future<List<Claim>> claim(
      SqlConnection transaction, List<Recipient> free, Instant now) {
    if (free.isEmpty()) {
      return Future.succeededFuture(List.of());
    }
    Map<Long, Recipient> byId = Maps.uniqueIndex(free, each -> each.webhook().id());
    Instant until = now.plus(CLAIM_LIFE).truncatedTo(ChronoUnit.MILLIS);
    return Sql.query(
        transaction,
        CLAIM,
        Columns.of(byId.keySet())
            .bigint(id -> id)
            .tuple()
            .addValue(Sql.time(now))
            .addValue(Sql.time(until)),
        row ->
            new Claim(
                Objects.requireNonNull(byId.get(row.getLong("webhook_id"))),
                Delivery.read(row),
                until));
  }

  private static Recipient recipient(Row row) {
    return new Recipient(Webhooks.read(row), row.getString("project_name"));
  }
}
