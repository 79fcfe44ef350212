package dev.stackroll.maintenance.backfill;

import dev.stackroll.analytics.rules.BackfillProgress;
import dev.stackroll.analytics.rules.BackfillStore;
import dev.stackroll.analytics.rules.RuleChanges;
import dev.stackroll.catalog.projects.AnalyticsRulesStore;
import dev.stackroll.ingest.WritePath;
import dev.stackroll.model.Problem;
import dev.stackroll.model.analytics.AnalyticsRules;
import dev.stackroll.model.analytics.RollupDefinition;
import dev.stackroll.rollup.writer.BackfillRowWriter;
import dev.stackroll.search.client.Elasticsearch;
import io.vertx.core.Future;
import java.time.Clock;
import java.util.List;

/**
 * Takes backfills forward, a step at a time. All that it knows is stored, so any step can follow a
 * crash.
 */
record Backfiller(
    BackfillStore backfills,
    BackfillRowWriter rows,
    RuleChanges changes,
    Elasticsearch elasticsearch,
    WritePath writePath,
    AnalyticsRulesStore rulesStore,
    Clock clock) {
  Future<List<MaintenanceJob>> jobs() {
    return backfills.all().map(all -> all.stream().map(this::job).toList());
  }

  private MaintenanceJob job(BackfillProgress backfill) {
    return new MaintenanceJob(
        "The backfill", backfill.projectId(), backfill.definition(), () -> step(backfill));
  }

  private Future<?> step(BackfillProgress backfill) {
    return rulesStore
        .current(backfill.projectId())
        .compose(rules -> step(backfill, rules))
        .recover(
            failure ->
                isOvertaken(failure) ? Future.succeededFuture() : recordFailure(backfill, failure));
  }

  private Future<Void> step(BackfillProgress backfill, AnalyticsRules rules) {
    RollupDefinition definition = rules.definition(backfill.definition()).orElse(null);
    if (definition == null) {
      return Future.succeededFuture();
    }
    var missedEvents = new MissedEvents(elasticsearch, backfill, definition);
    if (backfill.eventsTotal() == null) {
      // A flush queues behind each worker's open commit, which may have read the old version.
      return writePath
          .flush()
          .compose(searchable -> missedEvents.count())
          .compose(events -> backfills.recordTotal(backfill, events));
    }
    return new BackfillStep(backfill, rules, clock.instant())
        .fill(missedEvents)
        .compose(step -> step.store(backfill, rows).map(step.atEnd()))
        .compose(done -> done ? changes.publish(backfill) : Future.succeededFuture());
  }

  /** A step is overtaken by an erasure, by the definition's drop or by the project's deletion. */
  private static boolean isOvertaken(Throwable failure) {
    return failure instanceof Problem problem
        && (problem.code() == Problem.Code.CONFLICT || problem.code() == Problem.Code.NOT_FOUND);
  }

  private Future<Void> recordFailure(BackfillProgress backfill, Throwable failure) {
    String why =
        failure instanceof Problem problem
            ? problem.getMessage()
            : "The server met a fault of its own. Its log has the details.";
    return backfills.recordFailure(backfill, why).transform(noted -> Future.failedFuture(failure));
  }
}
