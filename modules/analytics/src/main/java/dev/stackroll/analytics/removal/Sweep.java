package dev.stackroll.analytics.removal;

import dev.stackroll.analytics.rules.Kept;
import dev.stackroll.catalog.AnalyticsRules;
import dev.stackroll.catalog.Database;
import dev.stackroll.catalog.Projects;
import dev.stackroll.ingest.WritePath;
import dev.stackroll.model.Problem;
import dev.stackroll.model.analytics.Rules;
import dev.stackroll.model.analytics.Tier;
import dev.stackroll.search.Deletions;
import dev.stackroll.search.Elasticsearch;
import dev.stackroll.search.IndexNames;
import dev.stackroll.search.IndexSpace;
import dev.stackroll.search.condition.Condition;
import io.micrometer.core.instrument.MeterRegistry;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** One pass over everything that should no longer be stored. */
final class Sweep {
  /** No request stays on its way for this long, so an erased event then needs no marker. */
  private static final Duration MARKER_LIFE = Duration.ofDays(30);

  private final Elasticsearch elasticsearch;
  private final WritePath writePath;
  private final Projects projects;
  private final AnalyticsRules analyticsRules;
  private final Clock clock;
  private final MeterRegistry meters;
  private final ProjectDeletion deletion;
  private final RowExpiry rows;
  private final RawExpiry raw;
  private final MonthExpiry months;
  private final IndexSpace space;

  /** One part that fails, such as a table in use, holds up no other. */
  private static final class Parts {
    /** More mean that a store is down, and each further part would only wait for it. */
    private static final int MAX_FAILURES = 20;

    private final List<Problem> failures = new ArrayList<>();

    void attempt(Runnable part) {
      try {
        part.run();
      } catch (Problem failure) {
        failures.add(failure);
        if (failures.size() == MAX_FAILURES) {
          requireAll();
        }
      }
    }

    void requireAll() {
      if (!failures.isEmpty()) {
        throw failures.get(0);
      }
    }
  }

  Sweep(
      Database database,
      Elasticsearch elasticsearch,
      WritePath writePath,
      Projects projects,
      AnalyticsRules analyticsRules,
      Clock clock,
      MeterRegistry meters,
      ProjectDeletion deletion) {
    this.elasticsearch = elasticsearch;
    this.writePath = writePath;
    this.projects = projects;
    this.analyticsRules = analyticsRules;
    this.clock = clock;
    this.meters = meters;
    this.deletion = deletion;
    rows = new RowExpiry(database);
    raw = new RawExpiry(database, elasticsearch);
    months = new MonthExpiry(database, elasticsearch);
    space = new IndexSpace(elasticsearch);
  }

  void run() {
    var parts = new Parts();
    deletion.pending().forEach(id -> parts.attempt(() -> deletion.finish(id)));

    Instant now = clock.instant();
    Map<Long, Rules> rules = rulesOfAll();
    for (Tier tier : Tier.values()) {
      rules.forEach((id, own) -> parts.attempt(() -> rows.expire(id, own, tier, now)));
    }
    IndexNames names = elasticsearch.names();
    for (RawKind kind : RawKind.values()) {
      parts.attempt(() -> months.expire(kind, rules, now));
      rules.forEach((id, own) -> parts.attempt(() -> raw.expire(id, own, kind, now)));
    }
    Condition oldMarkers = Deletions.markersUpTo(now.minus(MARKER_LIFE));
    parts.attempt(() -> new Documents(elasticsearch).delete(names.rawEvents(), oldMarkers));
    for (String alias : List.of(names.events(), names.hits(), names.stacks(), names.rollups())) {
      parts.attempt(() -> space.expunge(alias).await());
    }
    parts.requireAll();
    meters.counter("stackroll.sweeps").increment();
  }

  /** Does only that part of the pass, and leaves the disk space to a later one. */
  void run(Removal.Expired expired) {
    long id = expired.projectId();
    writePath.flush().await();
    Instant now = clock.instant();
    Rules rules = analyticsRules.current(id).await();
    for (Kept kind : expired.kinds()) {
      switch (kind) {
        case STACKED_EVENTS -> raw.expire(id, rules, RawKind.STACKED, now);
        case TRACKED_EVENTS -> raw.expire(id, rules, RawKind.TRACKED, now);
        case MINUTE_ROWS -> rows.expire(id, rules, Tier.MINUTE, now);
        case HOUR_ROWS -> rows.expire(id, rules, Tier.HOUR, now);
        case DAY_ROWS -> {
          rows.expire(id, rules, Tier.DAY, now);
          rows.expire(id, rules, Tier.MONTH, now);
        }
      }
    }
  }

  private Map<Long, Rules> rulesOfAll() {
    Map<Long, Rules> rules = new TreeMap<>();
    // No project's rules can go meanwhile, since only this thread removes them.
    for (AnalyticsRules.Key key : projects.rulesInForce().await()) {
      rules.put(key.projectId(), analyticsRules.version(key).await());
    }
    return rules;
  }
}
