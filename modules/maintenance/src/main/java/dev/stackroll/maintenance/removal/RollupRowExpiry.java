package dev.stackroll.maintenance.removal;

import dev.stackroll.analytics.rules.RetainedData;
import dev.stackroll.model.TimeRange;
import dev.stackroll.model.analytics.AnalyticsRules;
import dev.stackroll.model.analytics.RollupDefinition;
import dev.stackroll.model.analytics.RollupTier;
import dev.stackroll.postgres.Sql;
import dev.stackroll.rollup.blocks.HitBlockStore;
import io.vertx.sqlclient.Tuple;
import java.time.Instant;
import java.util.List;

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

  /** Nobody asked to keep these rows, and no query reads them past their raw events. */
  void expireAutomatic(long projectId, AnalyticsRules rules, Instant now) {
    Instant cutoff = RawEventExpiry.cutoff(RetainedData.TRACKED_EVENTS, rules, now);
    if (cutoff.equals(TimeRange.EARLIEST)) {
      return;
    }
    var blocks = new HitBlockStore(deleter.database());
    for (RollupDefinition definition : rules.automaticDefinitions()) {
      for (RollupTier tier : List.of(RollupTier.DAY, RollupTier.MONTH)) {
        blocks.expire(projectId, definition.id(), tier, tier.bucketFrom(cutoff, rules.zone()));
      }
    }
  }

  void freeDiskSpace() {
    new HitBlockStore(deleter.database()).freeDiskSpace().await();
  }
}
