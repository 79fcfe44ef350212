package dev.stackroll.postgres;

import static java.util.Objects.requireNonNullElse;

import dev.stackroll.model.Json;
import dev.stackroll.model.Signature;
import dev.stackroll.model.formats.EmailAddresses;
import dev.stackroll.protocol.former.MaskedSignatures;
import dev.stackroll.protocol.scrubbing.Scrubber;
import dev.stackroll.protocol.stacking.Stacking;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import org.flywaydb.core.api.MigrationVersion;
import org.flywaydb.core.api.migration.Context;
import org.flywaydb.core.api.migration.JavaMigration;
import org.jspecify.annotations.Nullable;

/**
 * Migration 15 takes e-mail addresses and secrets out of the text of stored stacks and of their
 * alerts, and lists the stacks for today's signatures to adopt. It is written in Java because it
 * needs the scrubber. Every stack keeps its id and its signature hash.
 */
final class MaskStoredStacks implements JavaMigration {
  private static final int FETCH_ROWS = 1_000;

  private static final String SELECT_STACKS =
      """
      SELECT id, stacks.project_id, title, signature, tags, settings FROM stacks
      LEFT JOIN project_settings AS own ON own.project_id = stacks.project_id AND section = 'scrubbing'
      WHERE NOT deleted
      """;

  /** A stack at version 0 has counted no event, and must not be copied yet. */
  private static final String MASK_STACK =
      """
      UPDATE stacks SET title = ?, signature = ?, tags = ?,
        version = CASE version WHEN 0 THEN 0 ELSE version + 1 END, dirty = version > 0
      WHERE id = ?
      """;

  /** In 30 days even a monthly job has shown its faults. */
  private static final String LIST_STACK =
      """
      INSERT INTO former_stacks (stack_id, project_id, signature_hash, masked_hash,
                                 last_occurrence, was_discarded, settles_at)
      SELECT id, project_id, signature_hash, ?,
             last_occurrence, status = 'discarded', now() + interval '30 days'
      FROM stacks WHERE id = ?
      """;

  /** Thousands of stacks may be alike once masked, and a lookup should find only the winner. */
  private static final String KEEP_WINNERS =
      """
      UPDATE former_stacks SET masked_hash = NULL
      FROM (SELECT stack_id AS id, row_number() OVER (
              PARTITION BY project_id, masked_hash
              ORDER BY was_discarded, last_occurrence DESC, stack_id DESC) AS place
            FROM former_stacks) AS ranked
      WHERE stack_id = ranked.id AND place > 1
      """;

  private static final String SELECT_ALERTS =
      """
      SELECT webhook_deliveries.id, title, settings FROM webhook_deliveries
      JOIN webhooks ON webhooks.id = webhook_id
      LEFT JOIN project_settings AS own ON own.project_id = webhooks.project_id AND section = 'scrubbing'
      """;

  private static final String MASK_ALERT = "UPDATE webhook_deliveries SET title = ? WHERE id = ?";

  private final Map<String, Scrubber> scrubbersBySettings = new HashMap<>();

  @Override
  public MigrationVersion getVersion() {
    return MigrationVersion.fromVersion("15");
  }

  @Override
  public String getDescription() {
    return "mask stored stacks";
  }

  @Override
  public @Nullable Integer getChecksum() {
    return null;
  }

  @Override
  public boolean canExecuteInTransaction() {
    return true;
  }

  @Override
  public void migrate(Context context) throws SQLException {
    Connection connection = context.getConnection();
    try (Statement statement = connection.createStatement()) {
      statement.setFetchSize(FETCH_ROWS);
      try (ResultSet stacks = statement.executeQuery(SELECT_STACKS)) {
        while (stacks.next()) {
          maskStack(connection, stacks);
        }
      }
      statement.executeUpdate(KEEP_WINNERS);
      try (ResultSet alerts = statement.executeQuery(SELECT_ALERTS)) {
        while (alerts.next()) {
          String title = maskedTitle(alerts);
          if (!title.equals(alerts.getString("title"))) {
            update(connection, MASK_ALERT, title, alerts.getLong("id"));
          }
        }
      }
    }
  }

  private void maskStack(Connection connection, ResultSet stack) throws SQLException {
    String id = stack.getString("id");
    Scrubber scrubber = scrubberOf(stack);
    Signature stored = Signature.fromArray(texts(stack, "signature"));
    Signature shown =
        Stacking.withoutEmailAddresses(
            stored.withValues(Stacking::mayHoldValues, scrubber::scrubText));
    String title = maskedTitle(stack);
    String[] storedTags = texts(stack, "tags");
    String[] tags =
        Arrays.stream(storedTags)
            .map(scrubber::scrubText)
            .map(EmailAddresses::mask)
            .distinct()
            .toArray(String[]::new);

    if (!title.equals(stack.getString("title"))
        || !shown.equals(stored)
        || !Arrays.equals(tags, storedTags)) {
      update(connection, MASK_STACK, title, shown.toArray(), tags, id);
    }
    update(connection, LIST_STACK, MaskedSignatures.hashOf(stored, scrubber), id);
  }

  private String maskedTitle(ResultSet row) throws SQLException {
    return Stacking.titleWithoutEmailAddresses(scrubberOf(row).scrubText(row.getString("title")));
  }

  private Scrubber scrubberOf(ResultSet row) throws SQLException {
    return scrubbersBySettings.computeIfAbsent(
        requireNonNullElse(row.getString("settings"), "{}"),
        settings -> Scrubber.SECTION.read().apply(Json.read(settings)));
  }

  private static String[] texts(ResultSet row, String column) throws SQLException {
    return (String[]) row.getArray(column).getArray();
  }

  private static void update(Connection connection, String sql, Object... values)
      throws SQLException {
    try (PreparedStatement statement = connection.prepareStatement(sql)) {
      for (int i = 0; i < values.length; i++) {
        statement.setObject(i + 1, values[i]);
      }
      statement.executeUpdate();
    }
  }
}
