package dev.stackroll.maintenance.removal;

import dev.stackroll.model.TimeRange;
import dev.stackroll.model.analytics.AnalyticsRules;
import dev.stackroll.model.analytics.RollupTier;
import dev.stackroll.postgres.Database;
import dev.stackroll.postgres.Sql;
import dev.stackroll.rollup.rows.RollupSlice;
import io.vertx.sqlclient.Tuple;
import java.time.Instant;

/** Expires every kind of rollup row. */
final class RollupRowExpiry {
  private final RowDeleter deleter;

  RollupRowExpiry(Database database) {
    deleter = new RowDeleter(database);
  }

  void expire(long projectId, AnalyticsRules rules, RollupTier tier, Instant now) {
    if (rules.retention().of(tier).cutoff(now).equals(TimeRange.EARLIEST)) {
      return;
    }
    Instant first = rules.retention().firstBucket(tier, now, rules.zone());
    if (tier == RollupTier.HOUR || tier == RollupTier.DAY) {
      deleteBefore(
          first,
          "stack_rollups",
          RowDeleter.OF_PROJECTS_STACKS + " AND granularity = $2",
          Tuple.of(projectId, tier.key()));
    }
    for (RollupSlice slice : deleter.slices(projectId, tier)) {
      if (slice.endsBy(first)) {
        deleter.drop(slice.table());
      } else if (slice.startsBefore(first)) {
        deleteBefore(first, slice.table(), "true", Tuple.tuple());
      }
    }
  }

  private void deleteBefore(Instant firstBucket, String table, String condition, Tuple arguments) {
    arguments.addOffsetDateTime(Sql.time(firstBucket));
    deleter.deleteUnlocked(table, condition + " AND bucket < $" + arguments.size(), arguments);
  }
}
