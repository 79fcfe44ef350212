package dev.stackroll.alerts;

import dev.stackroll.alerts.Transitions.Transition;
import dev.stackroll.catalog.Columns;
import dev.stackroll.catalog.Sql;
import io.vertx.core.Future;
import io.vertx.sqlclient.Row;
import io.vertx.sqlclient.SqlConnection;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Gives each transition a delivery at every webhook that wants it: pending, or else throttled. */
final class DeliveryFanOut {
  /** For each webhook. */
  private static final int MAX_PENDING = 1_000;

  private static final Duration THROTTLE_WINDOW = Duration.ofHours(1);

  private static final String LOCK =
      "SELECT id FROM webhooks WHERE project_id = ANY($1) AND enabled ORDER BY id FOR NO KEY"
          + " UPDATE";

  /** A statement of its own, so that it sees what the lock's former holder added. */
  private static final String LOADS =
      """
      SELECT * FROM webhooks, LATERAL (
        SELECT count(*) FILTER (WHERE state = 'pending') AS pending,
               count(*) FILTER (WHERE delivery.created_at > $2) AS recent
        FROM webhook_deliveries AS delivery
        WHERE webhook_id = webhooks.id AND state <> 'throttled' AND event <> 'test') AS load
      WHERE id = ANY($1)
      """;

  private static final String ADD =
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

  /** A webhook's deliveries that are waiting, and those that it was given in the last hour. */
  private record Load(Webhook webhook, long pending, long recent) {
    static Load read(Row row) {
      return new Load(Webhooks.read(row), row.getLong("pending"), row.getLong("recent"));
    }

    /** Why there is no room after that many more, or null if there is. */
    @Nullable String throttling(int more) {
      int maxPerHour = webhook.definition().maxPerHour();
      if (recent + more >= maxPerHour) {
        return "The webhook has had its %d alerts in the last hour. Raise max_per_hour for more."
            .formatted(maxPerHour);
      }
      return pending + more >= MAX_PENDING
          ? "%d alerts are waiting for this webhook already. Mend its target."
              .formatted(MAX_PENDING)
          : null;
    }
  }

  private record Entry(long webhookId, Alert alert, @Nullable String throttling) {}

  private DeliveryFanOut() {}

  /** Gives the number of throttled deliveries. */
  static Future<Long> add(SqlConnection transaction, List<Transition> transitions, Instant now) {
    return Sql.query(
            transaction,
            LOCK,
            Columns.of(transitions).bigint(Transition::projectId).tuple(),
            row -> row.getLong(0))
        .compose(
            ids ->
                ids.isEmpty()
                    ? Future.succeededFuture(0L)
                    : loads(transaction, ids, now)
                        .compose(loads -> store(transaction, entries(loads, transitions), now))
                        .compose(throttled -> DeliveryLog.trim(transaction, ids).map(throttled)));
  }

  private static Future<List<Load>> loads(SqlConnection transaction, List<Long> ids, Instant now) {
    return Sql.query(
        transaction,
        LOADS,
        Columns.of(ids).bigint(id -> id).tuple().addValue(Sql.time(now.minus(THROTTLE_WINDOW))),
        Load::read);
  }

  private static List<Entry> entries(List<Load> loads, List<Transition> transitions) {
    List<Entry> entries = new ArrayList<>();
    for (Load load : loads) {
      Webhook webhook = load.webhook();
      int admitted = 0;
      for (Transition transition : transitions) {
        Alert alert = Alert.of(transition);
        if (transition.projectId() == webhook.projectId()
            && webhook.definition().events().contains(alert.event())) {
          String throttling = load.throttling(admitted);
          entries.add(new Entry(webhook.id(), alert, throttling));
          admitted += throttling == null ? 1 : 0;
        }
      }
    }
    return entries;
  }

  private static Future<Long> store(SqlConnection transaction, List<Entry> entries, Instant now) {
    Columns<Entry> columns =
        Columns.of(entries)
            .bigint(Entry::webhookId)
            .text(entry -> Keys.of(entry.alert().event()))
            .text(entry -> entry.alert().stackId())
            .text(entry -> entry.alert().title())
            .text(entry -> entry.alert().type())
            .text(entry -> entry.alert().release())
            .bigint(entry -> entry.alert().total())
            .time(entry -> entry.alert().time())
            .text(Entry::throttling);
    return transaction
        .preparedQuery(ADD)
        .execute(columns.tuple().addValue(Sql.time(now)))
        .map(entries.stream().filter(entry -> entry.throttling() != null).count());
  }
}
