package dev.stackroll.analytics.removal;

import com.google.common.collect.Comparators;
import dev.stackroll.catalog.Database;
import dev.stackroll.model.TimeRange;
import dev.stackroll.model.analytics.Rules;
import dev.stackroll.search.Elasticsearch;
import dev.stackroll.search.IndexSpace;
import io.vertx.core.Future;
import java.time.Duration;
import java.time.Instant;
import java.time.YearMonth;
import java.time.ZoneOffset;
import java.util.Map;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Drops the monthly indices that no project retains. The index of old dates stays, since ES|QL
 * refuses an alias with none.
 */
final class MonthExpiry {
  /** Well within the ten seconds for which a transaction may idle. */
  private static final Duration DROP_TIME = Duration.ofSeconds(5);

  /** Keeps out new projects and new rules, but no reader, and nobody who accepts events. */
  private static final String HOLD_RULES = "LOCK TABLE analytics_rules IN SHARE MODE";

  /** Versions only rise and ids are never reused, so any change of rules changes this. */
  private static final String VERSIONS = "SELECT id, rules_version FROM projects WHERE NOT deleted";

  private final Database database;
  private final Elasticsearch elasticsearch;
  private final IndexSpace space;

  MonthExpiry(Database database, Elasticsearch elasticsearch) {
    this.database = database;
    this.elasticsearch = elasticsearch;
    space = new IndexSpace(elasticsearch);
  }

  /** Takes the rules of every project. */
  void expire(RawKind kind, Map<Long, Rules> rules, Instant now) {
    Instant earliest =
        rules.values().stream()
            .map(each -> kind.cutoff(each, now))
            .reduce(TimeRange.LATEST, Comparators::min);
    String alias = kind.alias(elasticsearch.names());
    for (YearMonth month : space.months(alias).await()) {
      if (!month
          .plusMonths(1)
          .atDay(1)
          .atStartOfDay()
          .toInstant(ZoneOffset.UTC)
          .isAfter(earliest)) {
        whileInForce(rules, () -> space.drop(alias, month, DROP_TIME)).await();
      }
    }
  }

  /**
   * Events may be on their way into the index. As long as no other rules come into force, all of
   * them have expired. One that finds the index gone makes it again, for the next sweep to drop.
   */
  private Future<Void> whileInForce(Map<Long, Rules> rules, Supplier<Future<Void>> drop) {
    return database.transaction(
        transaction ->
            transaction
                .query(HOLD_RULES)
                .execute()
                .compose(held -> transaction.query(VERSIONS).execute())
                .map(
                    projects ->
                        projects.stream()
                            .allMatch(row -> isKnown(rules.get(row.getLong(0)), row.getInteger(1))))
                .compose(unchanged -> unchanged ? drop.get() : Future.succeededFuture()));
  }

  private static boolean isKnown(@Nullable Rules rules, int version) {
    return rules != null && rules.version() == version;
  }
}
