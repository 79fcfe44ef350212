package dev.stackroll.postgres;

import static java.util.Objects.requireNonNullElse;

import dev.stackroll.model.EmailAddresses;
import dev.stackroll.model.Json;
import dev.stackroll.model.Signature;
import dev.stackroll.model.StackStatus;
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
 * alerts. It is written in Java because it needs the scrubber. Every stack keeps its id and its
 * signature hash.
 */
final class MaskStoredStacks implements JavaMigration {
  private static final int FETCH_ROWS = 1_000;

  /** If masking makes several stacks alike, the first in this order gets the masked signature. */
  private static final String SELECT_STACKS =
      """
      SELECT id, stacks.project_id, title, signature, tags, status, settings FROM stacks
      LEFT JOIN project_settings AS own ON own.project_id = stacks.project_id AND section = 'scrubbing'
      WHERE NOT deleted ORDER BY last_occurrence DESC, id
      """;

  /** A stack at version 0 has counted no event, and must not be copied yet. */
  private static final String MASK_STACK =
      """
      UPDATE stacks SET title = ?, signature = ?, tags = ?,
        version = CASE version WHEN 0 THEN 0 ELSE version + 1 END, dirty = version > 0
      WHERE id = ?
      """;

  private static final String TAKE_MASKED_HASH =
      """
      UPDATE stacks SET masked_signature_hash = hash FROM (SELECT ?::text AS hash) AS masked
      WHERE id = ?
        AND NOT EXISTS (SELECT FROM stacks AS other
                        WHERE other.project_id = stacks.project_id AND masked_signature_hash = hash)
        AND NOT EXISTS (SELECT FROM stacks AS other
                        WHERE other.project_id = stacks.project_id AND signature_hash = hash AND NOT deleted)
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
    Signature masked =
        Stacking.withoutEmailAddressesInMessage(
            stored.withValues(Stacking::mayHoldValues, scrubber::scrubText));
    Signature shown = Stacking.withoutEmailAddresses(masked);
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
    // A discarded stack would drop other people's events along with its own.
    if (!masked.equals(stored) && !stack.getString("status").equals(StackStatus.DISCARDED.key())) {
      update(connection, TAKE_MASKED_HASH, masked.hash(), id);
    }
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
