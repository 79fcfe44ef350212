package dev.stackroll.alerts.webhooks;

import dev.stackroll.alerts.outbound.WebhookTarget;
import dev.stackroll.alerts.webhooks.Webhook.Definition;
import dev.stackroll.model.Keyed;
import dev.stackroll.model.Problem;
import dev.stackroll.postgres.Database;
import dev.stackroll.postgres.Sql;
import io.vertx.core.Future;
import io.vertx.sqlclient.Row;
import io.vertx.sqlclient.SqlConnection;
import io.vertx.sqlclient.Tuple;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;

/** Stores each project's webhooks. */
public record WebhookStore(Database database) {
  /** A project's webhooks are listed in one reply, and each multiplies every alert. */
  private static final int MAX_PER_PROJECT = 20;

  private static final String CREATE =
      """
      INSERT INTO webhooks (project_id, name, url, format, events, enabled, max_per_hour, base_url,
                            secret, created_at)
      SELECT $1, $2, $3, $4, $5, $6, $7, $8, $9, $10
      WHERE (SELECT count(*) FROM webhooks WHERE project_id = $1) < $11
      RETURNING *
      """;

  private static final String LOCK = "SELECT * FROM webhooks WHERE id = $1 FOR NO KEY UPDATE";

  /** A pause and the last attempt belong to the former target, so a new URL clears them. */
  private static final String REPLACE =
      """
      UPDATE webhooks
      SET (name, url, format, events, enabled, max_per_hour, base_url) = ($2, $3, $4, $5, $6, $7, $8),
          paused_until = CASE WHEN url = $3 THEN paused_until END,
          last_attempt_at = CASE WHEN url = $3 THEN last_attempt_at END,
          last_error = CASE WHEN url = $3 THEN last_error END
      WHERE project_id = $1 AND id = $9
      RETURNING *
      """;

  private static final String SET_LAST_ATTEMPT =
      "UPDATE webhooks SET (last_attempt_at, last_error) = ($3, $4) WHERE id = $1 AND url = $2";

  /** The oldest comes first. */
  public Future<List<Webhook>> list(long projectId) {
    return database.query(
        "SELECT * FROM webhooks WHERE project_id = $1 ORDER BY id",
        Tuple.of(projectId),
        WebhookStore::read);
  }

  public Future<Optional<Webhook>> find(long projectId, long id) {
    String sql = "SELECT * FROM webhooks WHERE project_id = $1 AND id = $2";
    return database.query(sql, Tuple.of(projectId, id), WebhookStore::read).map(Sql::first);
  }

  public Future<Webhook> create(
      long projectId, Definition definition, String baseUrl, Instant now) {
    Tuple arguments =
        toArguments(projectId, definition, baseUrl)
            .addString(WebhookSignatures.newSecret())
            .addOffsetDateTime(Sql.time(now))
            .addLong((long) MAX_PER_PROJECT);
    return database
        .exclusively(
            "webhooks",
            transaction -> Sql.query(transaction, CREATE, arguments, WebhookStore::read))
        .map(created -> Sql.first(created).orElseThrow(WebhookStore::tooManyWebhooks));
  }

  /**
   * Edits the webhook under its lock, so that two changes at once cannot undo each other. Gives
   * nothing if the webhook has been deleted meanwhile.
   */
  public Future<Optional<Webhook>> change(
      Webhook former, Function<Webhook, Definition> edit, String baseUrl) {
    return database.transaction(
        transaction ->
            Sql.query(transaction, LOCK, Tuple.of(former.id()), WebhookStore::read)
                .compose(
                    locked ->
                        locked.isEmpty()
                            ? Future.succeededFuture(locked)
                            : replace(transaction, former, edit.apply(locked.get(0)), baseUrl))
                .map(Sql::first));
  }

  private static Future<List<Webhook>> replace(
      SqlConnection transaction, Webhook former, Definition definition, String baseUrl) {
    Tuple arguments = toArguments(former.projectId(), definition, baseUrl).addLong(former.id());
    return Sql.query(transaction, REPLACE, arguments, WebhookStore::read);
  }

  /** Does nothing if the webhook has been given another URL since it was read. */
  public static Future<Void> setLastAttempt(
      SqlConnection transaction, Webhook webhook, Webhook.Attempt attempt) {
    String url = webhook.definition().target().url().toString();
    Tuple arguments = Tuple.of(webhook.id(), url, Sql.time(attempt.time()), attempt.error());
    return Sql.execute(transaction, SET_LAST_ATTEMPT, arguments);
  }

  /** Its deliveries are deleted with it. */
  public Future<Void> delete(Webhook webhook) {
    return database.execute("DELETE FROM webhooks WHERE id = $1", Tuple.of(webhook.id()));
  }

  private static Problem tooManyWebhooks() {
    return new Problem(
        Problem.Code.CONFLICT,
        "A project has at most %d webhooks. Delete one first.".formatted(MAX_PER_PROJECT));
  }

  private static Tuple toArguments(long projectId, Definition definition, String baseUrl) {
    return Tuple.tuple()
        .addLong(projectId)
        .addString(definition.name())
        .addString(definition.target().url().toString())
        .addString(definition.format().key())
        .addArrayOfString(definition.events().stream().map(Keyed::key).toArray(String[]::new))
        .addBoolean(definition.enabled())
        .addInteger(definition.maxPerHour())
        .addString(baseUrl);
  }

  public static Webhook read(Row row) {
    Instant attempted = Sql.optionalInstant(row, "last_attempt_at");
    return new Webhook(
        row.getLong("id"),
        row.getLong("project_id"),
        new Definition(
            row.getString("name"),
            WebhookTarget.parse(row.getString("url")).orElseThrow(),
            Keyed.find(Webhook.Format.values(), row.getString("format")).orElseThrow(),
            Stream.of(row.getArrayOfStrings("events"))
                .map(key -> Keyed.find(Alert.Event.values(), key).orElseThrow())
                .toList(),
            row.getBoolean("enabled"),
            row.getInteger("max_per_hour")),
        row.getString("base_url"),
        row.getString("secret"),
        Sql.instant(row, "created_at"),
        attempted == null ? null : new Webhook.Attempt(attempted, row.getString("last_error")));
  }
}
