package dev.stackroll.maintenance.removal;

import dev.stackroll.model.TimeRange;
import dev.stackroll.model.analytics.AnalyticsRules;
import dev.stackroll.model.analytics.RollupTier;
import dev.stackroll.postgres.Sql;
import dev.stackroll.rollup.blocks.HitBlockStore;
import io.vertx.sqlclient.Tuple;
import java.time.Instant;

/** Expires every kind of rollup row. */
record RollupRowExpiry(RowDeleter deleter) {

  void expire(long projectId, AnalyticsRules rules, RollupTier tier, Instant now) {
    if (rules.retention().of(tier).cutoff(now).equals(TimeRange.EARLIEST)) {
      return;
    }
    Instant first = rules.retention().firstBucket(tier, now, rules.zone());
    if (tier == RollupTier.HOUR || tier == RollupTier.DAY) {
      String expired = RowDeleter.OF_PROJECTS_STACKS + " AND granularity = $2 AND bucket < $3";
      deleter.deleteUnlocked(
          "stack_rollups", expired, Tuple.of(projectId, tier.key(), Sql.time(first)));
    }
    new HitBlockStore(deleter.database()).expire(projectId, tier, first);
  }

  void freeDiskSpace() {
    new HitBlockStore(deleter.database()).freeDiskSpace().await();
  }
}
