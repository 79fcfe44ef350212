package dev.stackroll.alerts.delivery;

import dev.stackroll.alerts.webhooks.Alert;
import dev.stackroll.model.Keyed;
import dev.stackroll.postgres.Sql;
import io.vertx.sqlclient.Row;
import java.time.Instant;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * One alert for one webhook, and what has become of it.
 *
 * @param heldBack the number of throttled alerts that its message reports
 */
public record Delivery(
    long id,
    UUID messageId,
    Alert alert,
    long heldBack,
    State state,
    int attempts,
    @Nullable Integer responseStatus,
    @Nullable String error,
    Instant created,
    @Nullable Instant nextAttempt) {

  public enum State implements Keyed {
    PENDING,
    DELIVERED,
    FAILED,
    THROTTLED
  }

  static Delivery read(Row row) {
    return new Delivery(
        row.getLong("id"),
        row.getUUID("message_id"),
        new Alert(
            Keyed.find(Alert.Event.values(), row.getString("event")).orElseThrow(),
            row.getString("stack_id"),
            row.getString("title"),
            row.getString("type"),
            row.getString("release"),
            row.getLong("total"),
            Sql.instant(row, "happened_at")),
        row.getLong("held_back"),
        Keyed.find(State.values(), row.getString("state")).orElseThrow(),
        row.getInteger("attempts"),
        row.getInteger("response_status"),
        row.getString("error"),
        Sql.instant(row, "created_at"),
        Sql.optionalInstant(row, "next_attempt_at"));
  }
}
