package dev.stackroll.analytics.removal;

import dev.stackroll.catalog.Database;
import dev.stackroll.catalog.Sql;
import dev.stackroll.model.TimeRange;
import dev.stackroll.model.analytics.Rules;
import dev.stackroll.model.analytics.Tier;
import dev.stackroll.rollup.Slice;
import io.vertx.sqlclient.Tuple;
import java.time.Instant;

/** Expires every kind of rollup row. */
final class RollupRowExpiry {
  private final RowDeleter deleter;

  RollupRowExpiry(Database database) {
    deleter = new RowDeleter(database);
  }

  void expire(long projectId, Rules rules, Tier tier, Instant now) {
    if (rules.retention().of(tier).cutoff(now).equals(TimeRange.EARLIEST)) {
      return;
    }
    Instant first = rules.retention().firstBucket(tier, now, rules.zone());
    if (tier == Tier.HOUR || tier == Tier.DAY) {
      deleteBefore(
          first,
          "stack_rollups",
          RowDeleter.OF_PROJECTS_STACKS + " AND granularity = $2",
          Tuple.of(projectId, tier.key()));
    }
    for (Slice slice : deleter.slices(projectId, tier)) {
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
