package dev.stackroll.maintenance.removal;

import com.google.common.collect.Comparators;
import dev.stackroll.analytics.rules.RetainedData;
import dev.stackroll.model.TimeRange;
import dev.stackroll.model.analytics.AnalyticsRules;
import dev.stackroll.postgres.Database;
import dev.stackroll.search.client.IndexNames;
import dev.stackroll.search.documents.IndexDiskSpace;
import io.vertx.core.Future;
import io.vertx.sqlclient.Row;
import java.time.Duration;
import java.time.Instant;
import java.time.YearMonth;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;

/**
 * Drops the monthly indices that no project retains, and frees the space of deleted documents. The
 * index of old dates stays, since ES|QL refuses an alias with none.
 */
record IndexExpiry(Database database, IndexDiskSpace space, IndexNames names) {
  /** This is well within the ten seconds for which a transaction may idle. */
  private static final Duration DROP_TIMEOUT = Duration.ofSeconds(5);

  /** This keeps out new projects and new rules, but no reader, and nobody who accepts events. */
  private static final String LOCK_RULES = "LOCK TABLE analytics_rules IN SHARE MODE";

  /** Versions only rise and ids are never reused, so any change of rules changes this. */
  private static final String VERSIONS = "SELECT id, rules_version FROM projects WHERE NOT deleted";

  /** The rules must be those of every project. */
  void expire(RetainedData kind, Map<Long, AnalyticsRules> rules, Instant now) {
    Instant earliest =
        rules.values().stream()
            .map(each -> RawEventExpiry.cutoff(kind, each, now))
            .reduce(TimeRange.LATEST, Comparators::min);
    String alias = kind.indexAlias(names);
    for (YearMonth month : space.months(alias).await()) {
      Instant monthEnd = month.plusMonths(1).atDay(1).atStartOfDay().toInstant(ZoneOffset.UTC);
      if (!monthEnd.isAfter(earliest)) {
        dropIfRulesUnchanged(rules, () -> space.drop(alias, month, DROP_TIMEOUT)).await();
      }
    }
  }

  List<String> aliases() {
    return List.of(names.events(), names.hits(), names.stacks(), names.rollups());
  }

  void freeDiskSpace(String alias) {
    space.expunge(alias).await();
  }

  /**
   * Events may be on their way into the index. As long as no other rules come into force, all of
   * them have expired. One that finds the index gone makes it again, for the next sweep to drop.
   */
  private Future<Void> dropIfRulesUnchanged(
      Map<Long, AnalyticsRules> rules, Supplier<Future<Void>> drop) {
    return database.transaction(
        transaction ->
            transaction
                .query(LOCK_RULES)
                .execute()
                .compose(held -> transaction.query(VERSIONS).execute())
                .map(projects -> projects.stream().allMatch(row -> isUnchanged(row, rules)))
                .compose(unchanged -> unchanged ? drop.get() : Future.succeededFuture()));
  }

  private static boolean isUnchanged(Row project, Map<Long, AnalyticsRules> rules) {
    AnalyticsRules known = rules.get(project.getLong(0));
    return known != null && known.version() == project.getInteger(1);
  }
}
