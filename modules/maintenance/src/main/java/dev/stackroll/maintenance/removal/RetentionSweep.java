package dev.stackroll.maintenance.removal;

import dev.stackroll.analytics.rules.RetainedData;
import dev.stackroll.analytics.rules.RuleChanges;
import dev.stackroll.catalog.projects.AnalyticsRulesStore;
import dev.stackroll.catalog.projects.Projects;
import dev.stackroll.ingest.WritePath;
import dev.stackroll.model.Problem;
import dev.stackroll.model.analytics.AnalyticsRules;
import dev.stackroll.model.analytics.RollupTier;
import io.micrometer.core.instrument.MeterRegistry;
import java.time.Clock;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** Removes everything that should no longer be stored. */
record RetentionSweep(
    WritePath writePath,
    Projects projects,
    AnalyticsRulesStore rulesStore,
    Clock clock,
    MeterRegistry meters,
    ProjectDeletion deletion,
    RollupRowExpiry rowExpiry,
    RawEventExpiry rawExpiry,
    IndexExpiry indexExpiry) {

  /** Lets the sweep go on when one step fails. */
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

  void removeAll() {
    var steps = new IndependentSteps();
    projects.deletedIds().await().forEach(id -> steps.attempt(() -> deletion.finish(id)));

    Instant now = clock.instant();
    Map<Long, AnalyticsRules> rules = rulesOfAll();
    for (RollupTier tier : RollupTier.values()) {
      rules.forEach((id, own) -> steps.attempt(() -> rowExpiry.expire(id, own, tier, now)));
    }
    rules.forEach((id, own) -> steps.attempt(() -> rowExpiry.expireAutomatic(id, own, now)));
    for (RetainedData kind : List.of(RetainedData.STACKED_EVENTS, RetainedData.TRACKED_EVENTS)) {
      steps.attempt(() -> indexExpiry.expire(kind, rules, now));
      rules.forEach((id, own) -> steps.attempt(() -> rawExpiry.expire(id, own, kind, now)));
    }
    steps.attempt(() -> rawExpiry.expireMarkers(now));
    indexExpiry.aliases().forEach(alias -> steps.attempt(() -> indexExpiry.freeDiskSpace(alias)));
    steps.attempt(rowExpiry::freeDiskSpace);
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
    rowExpiry.expireAutomatic(id, rules, now);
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
