package dev.stackroll.maintenance.automatic;

import com.google.common.collect.Multimaps;
import dev.stackroll.analytics.rules.AutomaticRollupStore;
import dev.stackroll.analytics.rules.AutomaticRollupStore.Usage;
import dev.stackroll.analytics.rules.DefinitionShape;
import dev.stackroll.analytics.rules.RuleChanges;
import dev.stackroll.catalog.projects.AnalyticsRulesStore;
import dev.stackroll.maintenance.automatic.DrillDownTally.Wish;
import dev.stackroll.maintenance.automatic.RollupEstimator.Estimate;
import dev.stackroll.model.TimeRange;
import dev.stackroll.model.analytics.AnalyticsRules;
import dev.stackroll.postgres.Database;
import dev.stackroll.rollup.blocks.HitBlockStore;
import dev.stackroll.search.client.Elasticsearch;
import java.time.Duration;
import java.time.Instant;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Adds and drops the automatic rollups of one project at a time. Its methods block.
 *
 * @param bytesPerEvent a project's budget for each tracked event that it stores
 */
public record AutomaticRollups(
    Database database,
    Elasticsearch elasticsearch,
    AnalyticsRulesStore rulesStore,
    RuleChanges changes,
    int bytesPerEvent) {
  /** Fewer events than this are read raw about as quickly as rows are. */
  private static final int MIN_EVENTS_IN_RANGE = 25_000;

  /** A row costs more to read than an event does. */
  private static final int MIN_EVENTS_PER_MONTH_ROW = 2;

  /** This keeps the rollups of a monthly report. */
  private static final Duration MAX_IDLE = Duration.ofDays(35);

  /** The estimate has missed the size once, and would soon miss it again. */
  private static final Duration PAUSE_AFTER_OUTGROWING = Duration.ofDays(7);

  AutomaticRollupStore store() {
    return new AutomaticRollupStore(database);
  }

  /** Starts to build those of the wishes that are worth it, and fit the budget. */
  void grant(long projectId, Collection<Wish> wishes, Instant now) {
    if (bytesPerEvent == 0) {
      return;
    }
    AnalyticsRules rules = rulesStore.current(projectId).await();
    List<Wish> open = wishes.stream().filter(wish -> !isGranted(wish, rules)).toList();
    List<Estimate> candidates =
        Multimaps.index(open, Wish::dimensions).asMap().values().stream()
            .flatMap(alike -> estimateIfWorthIt(projectId, List.copyOf(alike), now).stream())
            .toList();
    List<Estimate> picked =
        candidates.isEmpty() ? List.of() : budget(projectId).affordable(candidates);
    if (!picked.isEmpty()) {
      changes
          .apply(
              projectId,
              draft ->
                  picked.forEach(each -> draft.addAutomaticDefinition(each.shape(), each.bytes())))
          .await();
    }
  }

  /** A query that began before a rollup was added still wishes for it. */
  private static boolean isGranted(Wish wish, AnalyticsRules rules) {
    return rules.automaticDefinitions().stream()
        .anyMatch(
            each -> each.dimensions().equals(wish.dimensions()) && each.countsEvent(wish.event()));
  }

  /** The wishes have the same dimensions, so one rollup counts all their events. */
  private Optional<Estimate> estimateIfWorthIt(long projectId, List<Wish> alike, Instant now) {
    var shape =
        new DefinitionShape(
            alike.get(0).dimensions(),
            alike.stream().map(Wish::event).distinct().limit(DefinitionShape.MAX_EVENTS).toList());
    TimeRange range = alike.stream().map(Wish::range).reduce(TimeRange::span).orElseThrow();
    var estimator = new RollupEstimator(elasticsearch, projectId);
    if (store().isPaused(projectId, shape.dimensions(), now).await()
        || estimator.countEvents(shape.events(), range) < MIN_EVENTS_IN_RANGE) {
      return Optional.empty();
    }
    return Optional.of(estimator.estimate(shape))
        .filter(estimate -> estimate.eventsPerMonthRow() >= MIN_EVENTS_PER_MONTH_ROW);
  }

  /** Drops the rollups that nobody uses, and then any that the budget has no room for. */
  void prune(long projectId, Instant now) {
    List<Integer> idle =
        store().usages(projectId).await().stream()
            .filter(usage -> bytesPerEvent == 0 || usage.usedAt().plus(MAX_IDLE).isBefore(now))
            .map(Usage::definition)
            .toList();
    drop(projectId, idle, Duration.ZERO);
    drop(projectId, budget(projectId).excess(), PAUSE_AFTER_OUTGROWING);
  }

  private void drop(long projectId, List<Integer> rollups, Duration pause) {
    if (!rollups.isEmpty()) {
      changes
          .apply(projectId, draft -> rollups.forEach(id -> draft.dropDefinition(id, pause)))
          .await();
    }
  }

  private RollupBudget budget(long projectId) {
    List<Usage> usages = store().usages(projectId).await();
    List<Integer> ids = usages.stream().map(Usage::definition).toList();
    Map<Integer, Long> stored =
        new HitBlockStore(database).bytesByDefinition(projectId, ids).await();
    Map<Integer, Long> bytes = new HashMap<>();
    for (Usage usage : usages) {
      long actual = stored.getOrDefault(usage.definition(), 0L);
      bytes.put(
          usage.definition(),
          usage.isBuilding() ? Math.max(actual, usage.expectedBytes()) : actual);
    }
    long events = new RollupEstimator(elasticsearch, projectId).countAllEvents();
    return new RollupBudget(events * bytesPerEvent, bytes);
  }

  boolean isBuilding(long projectId) {
    return store().usages(projectId).await().stream().anyMatch(Usage::isBuilding);
  }
}
