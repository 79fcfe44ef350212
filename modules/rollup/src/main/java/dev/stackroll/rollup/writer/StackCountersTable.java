package dev.stackroll.rollup.writer;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.HashBasedTable;
import com.google.common.collect.Maps;
import com.google.common.collect.Table;
import dev.stackroll.catalog.stacks.StackPurges;
import dev.stackroll.model.EnvironmentStart;
import dev.stackroll.model.Json;
import dev.stackroll.model.StackStatus;
import dev.stackroll.postgres.ColumnArrays;
import dev.stackroll.postgres.Sql;
import dev.stackroll.rollup.rows.OccurrenceTally;
import dev.stackroll.rollup.rows.StackCountersRow;
import dev.stackroll.rollup.rows.StackCountersRow.DatedRelease;
import io.vertx.core.Future;
import io.vertx.sqlclient.Row;
import io.vertx.sqlclient.SqlConnection;
import io.vertx.sqlclient.Tuple;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Writes the counters in the table {@code stacks}, and marks the stacks that have regressed. */
final class StackCountersTable extends RowTable<StackCountersRow> {
  private static final String LOCK =
      """
      SELECT id, project_id, deleted, status, fixed_at, fixed_in_release, total, first_occurrence,
             last_occurrence, first_release, first_release_at, last_release, last_release_at, tags,
             environment_starts
      FROM stacks WHERE id = ANY($1) ORDER BY id FOR NO KEY UPDATE
      """;

  private static final String SIGHTINGS =
      """
      SELECT project_id, name, sighting
      FROM unnest($1::bigint[], $2::text[]) AS wanted (project, release)
      JOIN releases ON project_id = ANY(ARRAY[project]) AND name = ANY(ARRAY[release])
      """;

  private static final String UPDATE =
      """
      UPDATE stacks SET
        status = coalesce(sum.status, stacks.status),
        total = sum.total,
        first_occurrence = sum.first_occurrence, last_occurrence = sum.last_occurrence,
        first_release = sum.first_release, first_release_at = sum.first_release_at,
        last_release = sum.last_release, last_release_at = sum.last_release_at,
        tags = CASE WHEN sum.tags IS NULL THEN stacks.tags
                    ELSE ARRAY(SELECT json_array_elements_text(sum.tags::json)) END,
        environment_starts = coalesce(sum.environment_starts, stacks.environment_starts),
        version = version + 1, dirty = true, updated_at = $12
      FROM unnest($1::text[], $2::text[], $3::bigint[], $4::timestamptz[], $5::timestamptz[],
                  $6::text[], $7::timestamptz[], $8::text[], $9::timestamptz[], $10::text[], $11::text[])
        AS sum (id, status, total, first_occurrence, last_occurrence,
                first_release, first_release_at, last_release, last_release_at, tags,
                environment_starts)
      WHERE stacks.id = ANY(ARRAY[sum.id])
      """;

  /** A locked stack, with its counters before and after the delta. */
  private record Change(
      long projectId,
      @Nullable StackFix fix,
      StackCountersRow delta,
      List<String> storedTags,
      @Nullable List<EnvironmentStart> storedStarts,
      StackCountersRow sum) {}

  StackCountersTable() {
    super(StackCountersRow.class, Comparator.comparing(StackCountersRow::stackId));
  }

  @Override
  Future<Void> add(SqlConnection transaction, List<StackCountersRow> deltas, Instant now) {
    Map<String, StackCountersRow> byId = Maps.uniqueIndex(deltas, StackCountersRow::stackId);
    return Sql.query(transaction, LOCK, ids(byId.keySet()), row -> row)
        .compose(
            locked -> {
              List<Change> changes = new ArrayList<>();
              List<String> deleted = new ArrayList<>();
              for (var stored : locked) {
                String id = stored.getString("id");
                if (stored.getBoolean("deleted")) {
                  deleted.add(id);
                } else {
                  changes.add(change(stored, requireNonNull(byId.get(id))));
                }
              }
              return purgeAgain(transaction, deleted)
                  .compose(marked -> sightings(transaction, changes))
                  .compose(sightings -> update(transaction, changes, sightings, now));
            });
  }

  private static Change change(Row stored, StackCountersRow delta) {
    List<String> tags = List.of(stored.getArrayOfStrings("tags"));
    String json = stored.getString("environment_starts");
    List<EnvironmentStart> starts = json == null ? null : EnvironmentStart.listFrom(json);
    var tally =
        new OccurrenceTally(
            stored.getLong("total"),
            Sql.instant(stored, "first_occurrence"),
            Sql.instant(stored, "last_occurrence"));
    var sum =
        new StackCountersRow(
            delta.key(),
            tally,
            release(stored, "first_release"),
            release(stored, "last_release"),
            tags,
            starts == null ? List.of() : starts);
    sum.add(delta);
    Instant fixedAt = Sql.optionalInstant(stored, "fixed_at");
    boolean fixed = stored.getString("status").equals(StackStatus.FIXED.key());
    StackFix fix =
        fixed && fixedAt != null
            ? new StackFix(fixedAt, stored.getString("fixed_in_release"))
            : null;
    return new Change(stored.getLong("project_id"), fix, delta, tags, starts, sum);
  }

  private static @Nullable DatedRelease release(Row stored, String column) {
    String name = stored.getString(column);
    return name == null ? null : new DatedRelease(name, Sql.instant(stored, column + "_at"));
  }

  private static Future<Void> purgeAgain(SqlConnection transaction, List<String> deleted) {
    return deleted.isEmpty()
        ? Future.succeededFuture()
        : Sql.execute(transaction, StackPurges.PURGE_AGAIN, ids(deleted));
  }

  /** Reads, by project and release, the sightings that the fixed stacks need. */
  private static Future<Table<Long, String, Long>> sightings(
      SqlConnection transaction, List<Change> changes) {
    List<Map.Entry<Long, String>> wanted = new ArrayList<>();
    for (Change change : changes) {
      if (change.fix() != null) {
        for (String release : change.fix().releasesToOrder(change.delta())) {
          wanted.add(Map.entry(change.projectId(), release));
        }
      }
    }
    Table<Long, String, Long> sightings = HashBasedTable.create();
    if (wanted.isEmpty()) {
      return Future.succeededFuture(sightings);
    }
    var columns = ColumnArrays.of(wanted).bigint(Map.Entry::getKey).text(Map.Entry::getValue);
    return Sql.query(transaction, SIGHTINGS, columns.tuple(), row -> row)
        .map(
            rows -> {
              rows.forEach(row -> sightings.put(row.getLong(0), row.getString(1), row.getLong(2)));
              return sightings;
            });
  }

  private static Future<Void> update(
      SqlConnection transaction,
      List<Change> changes,
      Table<Long, String, Long> sightings,
      Instant now) {
    ColumnArrays<Change> columns =
        ColumnArrays.of(changes)
            .text(change -> change.sum().stackId())
            .text(change -> newStatus(change, sightings.row(change.projectId())))
            .bigint(change -> change.sum().tally().total())
            .time(change -> change.sum().tally().first())
            .time(change -> change.sum().tally().last())
            .text(change -> name(change.sum().firstRelease()))
            .time(change -> date(change.sum().firstRelease()))
            .text(change -> name(change.sum().lastRelease()))
            .time(change -> date(change.sum().lastRelease()))
            .text(StackCountersTable::newTags)
            .text(StackCountersTable::newStarts);
    return Sql.execute(transaction, UPDATE, columns.tuple().addOffsetDateTime(Sql.time(now)));
  }

  private static @Nullable String newStatus(Change change, Map<String, Long> sightings) {
    return change.fix() != null && change.fix().isRefutedBy(change.delta(), sightings)
        ? StackStatus.REGRESSED.key()
        : null;
  }

  /** Tags are sent as JSON, because an array parameter cannot hold arrays of different lengths. */
  private static @Nullable String newTags(Change change) {
    List<String> tags = change.sum().tags();
    return tags.equals(change.storedTags()) ? null : Json.MAPPER.valueToTree(tags).toString();
  }

  /** Starts that are not known stay so, since any event may be a repeat of an expired one. */
  private static @Nullable String newStarts(Change change) {
    List<EnvironmentStart> starts = change.sum().environmentStarts();
    return change.storedStarts() == null || starts.equals(change.storedStarts())
        ? null
        : EnvironmentStart.toJson(starts);
  }

  private static @Nullable String name(@Nullable DatedRelease release) {
    return release == null ? null : release.name();
  }

  private static @Nullable Instant date(@Nullable DatedRelease release) {
    return release == null ? null : release.date();
  }

  private static Tuple ids(Collection<String> ids) {
    return ColumnArrays.of(ids).text(id -> id).tuple();
  }
}
