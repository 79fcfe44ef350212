package dev.stackroll.alerts.delivery;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Maps;
import dev.stackroll.alerts.delivery.Delivery.State;
import dev.stackroll.alerts.outbound.AttemptOutcome;
import dev.stackroll.alerts.webhooks.Webhook;
import dev.stackroll.alerts.webhooks.WebhookStore;
import dev.stackroll.postgres.ColumnArrays;
import dev.stackroll.postgres.Database;
import dev.stackroll.postgres.Sql;
import io.vertx.core.Future;
import io.vertx.sqlclient.Row;
import io.vertx.sqlclient.SqlConnection;
import io.vertx.sqlclient.Tuple;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/**
 * Holds the pending deliveries. A sender claims a whole webhook, so that all processes together
 * send it one message at a time, and a slow target occupies only one of a sender's attempts.
 */
public record DeliveryOutbox(Database database) {
  /** This is far longer than an attempt, so a sender that exceeds it is taken for dead. */
  private static final Duration CLAIM_DURATION = Duration.ofMinutes(1);

  /** All retries take less, so only a disabled or paused webhook's deliveries get this old. */
  private static final Duration MAX_PENDING_AGE = Duration.ofDays(3);

  /** The webhooks that have waited longest since their last turn go first. */
  private static final String LOCK_UNCLAIMED_WEBHOOKS =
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

  /** A target's request to pause or stop is obeyed only if the webhook still has that URL. */
  private static final String RELEASE_WEBHOOK =
      """
      UPDATE webhooks
      SET claimed_until = $3, held_back = held_back + $4,
          paused_until = CASE WHEN url = $5 THEN $6::timestamptz END,
          enabled = enabled AND NOT (url = $5 AND $7)
      WHERE id = $1 AND claimed_until = $2
      RETURNING id
      """;

  private static final String RECORD_ATTEMPT =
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

  /** The right to make one attempt. Its end time also tells it apart from any later claim. */
  record Claim(Recipient recipient, Delivery delivery, Instant until) {}

  /** Claims up to {@code limit} webhooks, each with its oldest due delivery. */
  Future<List<Claim>> claim(int limit, Instant now) {
    Tuple arguments = Tuple.of(Sql.time(now), limit);
    return database.transaction(
        transaction ->
            Sql.query(
                    transaction, LOCK_UNCLAIMED_WEBHOOKS, arguments, DeliveryOutbox::readRecipient)
                .compose(unclaimed -> claimFor(transaction, unclaimed, now)));
  }

  /** Records an attempt and frees the webhook, unless the claim has passed to another sender. */
  Future<State> recordAttempt(Claim claim, AttemptOutcome outcome, Instant now) {
    Delivery delivery = claim.delivery();
    Webhook webhook = claim.recipient().webhook();
    boolean isLast = outcome.isGone() || delivery.attempts() >= RetrySchedule.MAX_ATTEMPTS;
    State state = outcome.isDelivered() ? State.DELIVERED : isLast ? State.FAILED : State.PENDING;
    Duration wait = RetrySchedule.delayAfter(delivery.attempts(), Math.random());
    Tuple release =
        Tuple.of(
            webhook.id(),
            Sql.time(claim.until()),
            Sql.time(now),
            state == State.FAILED ? delivery.heldBack() : 0L,
            webhook.definition().target().url().toString(),
            Sql.optionalTime(RetrySchedule.pauseEnd(outcome.retryAfter(), now).orElse(null)),
            outcome.isGone());
    String error =
        outcome.isGone()
            ? "The target answered with status 410, so the webhook has been disabled."
            : outcome.error();
    Tuple attempt =
        Tuple.of(
            delivery.id(),
            state.key(),
            outcome.status(),
            error,
            state == State.PENDING ? Sql.time(now.plus(wait)) : null);
    var lastAttempt = new Webhook.Attempt(now, error);
    return database.transaction(
        transaction ->
            Sql.query(transaction, RELEASE_WEBHOOK, release, row -> row.getLong(0))
                .compose(
                    released ->
                        released.isEmpty()
                            ? Future.succeededFuture()
                            : Sql.execute(transaction, RECORD_ATTEMPT, attempt)
                                .compose(
                                    recorded ->
                                        WebhookStore.setLastAttempt(
                                            transaction, webhook, lastAttempt)))
                .map(state));
  }

  /** Fails the deliveries that have waited too long, and gives their number. */
  public Future<Long> expire(Instant now) {
    String error = "It could not be sent within %d days.".formatted(MAX_PENDING_AGE.toDays());
    Tuple arguments = Tuple.of(Sql.time(now), Sql.time(now.minus(MAX_PENDING_AGE)), error);
    return database.query(EXPIRE, arguments, row -> row.getLong(0)).map(counts -> counts.get(0));
  }

  private static Future<List<Claim>> claimFor(
      SqlConnection transaction, List<Recipient> unclaimed, Instant now) {
    if (unclaimed.isEmpty()) {
      return Future.succeededFuture(List.of());
    }
    Map<Long, Recipient> byId = Maps.uniqueIndex(unclaimed, each -> each.webhook().id());
    Instant until = now.plus(CLAIM_DURATION).truncatedTo(ChronoUnit.MILLIS);
    Tuple arguments = ColumnArrays.of(byId.keySet()).bigint(id -> id).tuple();
    arguments.addValue(Sql.time(now)).addValue(Sql.time(until));
    Function<Row, Recipient> recipient = row -> requireNonNull(byId.get(row.getLong("webhook_id")));
    return Sql.query(
        transaction,
        CLAIM,
        arguments,
        row -> new Claim(recipient.apply(row), Delivery.read(row), until));
  }

  private static Recipient readRecipient(Row row) {
    return new Recipient(WebhookStore.read(row), row.getString("project_name"));
  }
}
