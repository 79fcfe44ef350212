package dev.stackroll.maintenance.removal;

import dev.stackroll.analytics.rules.RetainedData;
import dev.stackroll.analytics.rules.RuleChanges;
import dev.stackroll.catalog.projects.AnalyticsRulesStore;
import dev.stackroll.catalog.projects.Projects;
import dev.stackroll.ingest.WritePath;
import dev.stackroll.model.Problem;
import dev.stackroll.model.analytics.AnalyticsRules;
import dev.stackroll.model.analytics.RollupTier;
import dev.stackroll.postgres.Database;
import dev.stackroll.search.client.Elasticsearch;
import dev.stackroll.search.client.IndexNames;
import dev.stackroll.search.condition.Condition;
import dev.stackroll.search.documents.DocumentRemover;
import dev.stackroll.search.documents.IndexDiskSpace;
import io.micrometer.core.instrument.MeterRegistry;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** Removes everything that should no longer be stored. */
final class RetentionSweep {
  /** No request stays on its way for this long, so an erased event then needs no marker. */
  private static final Duration MARKER_LIFE = Duration.ofDays(30);

  private final Elasticsearch elasticsearch;
  private final WritePath writePath;
  private final Projects projects;
  private final AnalyticsRulesStore rulesStore;
  private final Clock clock;
  private final MeterRegistry meters;
  private final ProjectDeletion deletion;
  private final RollupRowExpiry rowExpiry;
  private final RawEventExpiry rawExpiry;
  private final IndexExpiry indexExpiry;
  private final IndexDiskSpace space;

  /** Lets the sweep go on when one step fails, for example on a table that is in use. */
  private static final class IndependentSteps {
    /** More failures mean that a store is down, and each further step would only wait for it. */
    private static final int MAX_FAILURES = 20;

    private final List<Problem> failures = new ArrayList<>();

    void attempt(Runnable step) {
      try {
        step.run();
      } catch (Problem failure) {
        failures.add(failure);
        if (failures.size() == MAX_FAILURES) {
          throwFirstFailure();
        }
      }
    }

    void throwFirstFailure() {
      if (!failures.isEmpty()) {
        throw failures.get(0);
      }
    }
  }

  RetentionSweep(
      Database database,
      Elasticsearch elasticsearch,
      WritePath writePath,
      Projects projects,
      AnalyticsRulesStore rulesStore,
      Clock clock,
      MeterRegistry meters,
      ProjectDeletion deletion) {
    this.elasticsearch = elasticsearch;
    this.writePath = writePath;
    this.projects = projects;
    this.rulesStore = rulesStore;
    this.clock = clock;
    this.meters = meters;
    this.deletion = deletion;
    rowExpiry = new RollupRowExpiry(database);
    rawExpiry = new RawEventExpiry(database, elasticsearch);
    indexExpiry = new IndexExpiry(database, elasticsearch);
    space = new IndexDiskSpace(elasticsearch);
  }

  void removeAll() {
    var steps = new IndependentSteps();
    projects.deletedIds().await().forEach(id -> steps.attempt(() -> deletion.finish(id)));

    Instant now = clock.instant();
    Map<Long, AnalyticsRules> rules = rulesOfAll();
    for (RollupTier tier : RollupTier.values()) {
      rules.forEach((id, own) -> steps.attempt(() -> rowExpiry.expire(id, own, tier, now)));
    }
    for (RetainedData kind : List.of(RetainedData.STACKED_EVENTS, RetainedData.TRACKED_EVENTS)) {
      steps.attempt(() -> indexExpiry.expire(kind, rules, now));
      rules.forEach((id, own) -> steps.attempt(() -> rawExpiry.expire(id, own, kind, now)));
    }
    IndexNames names = elasticsearch.names();
    Condition oldMarkers = DocumentRemover.markersUpTo(now.minus(MARKER_LIFE));
    steps.attempt(() -> new DocumentDeleter(elasticsearch).delete(names.rawEvents(), oldMarkers));
    for (String alias : List.of(names.events(), names.hits(), names.stacks(), names.rollups())) {
      steps.attempt(() -> space.expunge(alias).await());
    }
    steps.throwFirstFailure();
    meters.counter("stackroll.sweeps").increment();
  }

  /** Removes only some of one project's data, and leaves freeing the disk space to a full sweep. */
  void removeOnly(RuleChanges.Expiry expiry) {
    long id = expiry.projectId();
    writePath.flush().await();
    Instant now = clock.instant();
    AnalyticsRules rules = rulesStore.current(id).await();
    for (RetainedData kind : expiry.kinds()) {
      if (kind.isRaw()) {
        rawExpiry.expire(id, rules, kind, now);
      }
      kind.tiers().forEach(tier -> rowExpiry.expire(id, rules, tier, now));
    }
  }

  private Map<Long, AnalyticsRules> rulesOfAll() {
    Map<Long, AnalyticsRules> rules = new TreeMap<>();
    // No project's rules can go meanwhile, since only this thread removes them.
    for (AnalyticsRulesStore.VersionKey key : projects.rulesInForce().await()) {
      rules.put(key.projectId(), rulesStore.version(key).await());
    }
    return rules;
  }
}
