package dev.stackroll.catalog.stacks;

import dev.stackroll.model.EnvironmentStart;
import dev.stackroll.model.Signature;
import dev.stackroll.model.Stack;
import dev.stackroll.model.StackStatus;
import dev.stackroll.model.query.Page;
import dev.stackroll.postgres.Sql;
import io.vertx.sqlclient.Row;
import java.util.List;

/** Reads a row of the {@code stacks} table. */
public final class StackTableMapper {
  public static final String COLUMNS =
      """
      id, project_id, type, title, signature_hash, signature,
      status, fixed_at, fixed_in_release, snoozed_until,
      critical, links, total, first_occurrence, last_occurrence, first_release, last_release, tags,
      environment_starts, environment_starts_due, created_at, updated_at, deleted, version
      """;

  /** The size of the columns that can be long. */
  private static final String BYTES =
      "octet_length(concat(title, environment_starts) || array_to_string(signature || tags || links, ''))";

  private StackTableMapper() {}

  /** Cuts a query of stacks short at the size of a page. */
  static String upToPageBytes(String query, String order) {
    return Sql.upToBytes(Page.MAX_BYTES, query, BYTES, order);
  }

  public static Stack read(Row row) {
    return new Stack(
        row.getString("id"),
        row.getLong("project_id"),
        row.getString("type"),
        row.getString("title"),
        row.getString("signature_hash"),
        Signature.fromArray(row.getArrayOfStrings("signature")),
        new Stack.Triage(
            StackStatus.parse(row.getString("status")).orElseThrow(),
            Sql.optionalInstant(row, "fixed_at"),
            row.getString("fixed_in_release"),
            Sql.optionalInstant(row, "snoozed_until"),
            row.getBoolean("critical"),
            List.of(row.getArrayOfStrings("links"))),
        new Stack.Counters(
            row.getLong("total"),
            Sql.instant(row, "first_occurrence"),
            Sql.instant(row, "last_occurrence"),
            row.getString("first_release"),
            row.getString("last_release"),
            List.of(row.getArrayOfStrings("tags")),
            environmentStarts(row)),
        Sql.instant(row, "created_at"),
        Sql.instant(row, "updated_at"),
        row.getBoolean("deleted"),
        row.getLong("version"));
  }

  /** While they are due, they lack the events from before the upgrade. */
  private static List<EnvironmentStart> environmentStarts(Row row) {
    String json = row.getString("environment_starts");
    return json == null || row.getBoolean("environment_starts_due")
        ? List.of()
        : EnvironmentStart.listFrom(json);
  }
}
