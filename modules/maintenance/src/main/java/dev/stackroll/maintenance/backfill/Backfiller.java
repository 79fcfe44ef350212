package dev.stackroll.maintenance.backfill;

import com.google.common.collect.Multimaps;
import dev.stackroll.analytics.rules.BackfillProgress;
import dev.stackroll.analytics.rules.BackfillStore;
import dev.stackroll.analytics.rules.RuleChanges;
import dev.stackroll.catalog.projects.AnalyticsRulesStore;
import dev.stackroll.ingest.WritePath;
import dev.stackroll.model.Problem;
import dev.stackroll.model.analytics.AnalyticsRules;
import dev.stackroll.rollup.writer.BackfillRowWriter;
import dev.stackroll.search.client.Elasticsearch;
import dev.stackroll.search.client.IndexNames;
import dev.stackroll.search.client.Searches;
import dev.stackroll.search.condition.Condition;
import dev.stackroll.search.query.EsqlRunner;
import io.vertx.core.Future;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.Collection;
import java.util.List;
import java.util.stream.Stream;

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
  /** A step holds the sums of so many definitions in memory. */
  private static final int MAX_SHARING_A_PASS = 6;

  private static final Duration STEP_TIME_LIMIT = Duration.ofMinutes(2);

  Future<List<MaintenanceJob>> jobs() {
    return backfills
        .all()
        .map(all -> Multimaps.index(all, BackfillProgress::projectId).asMap())
        .map(
            byProject ->
                byProject.entrySet().stream()
                    .map(each -> job(each.getKey(), each.getValue()))
                    .toList());
  }

  private MaintenanceJob job(long projectId, Collection<BackfillProgress> ofProject) {
    return new MaintenanceJob(
        "The backfill in project " + projectId, () -> step(projectId, ofProject));
  }

  private Future<?> step(long projectId, Collection<BackfillProgress> ofProject) {
    return rulesStore
        .current(projectId)
        .compose(rules -> step(nextPass(ofProject, rules), rules))
        .recover(
            failure ->
                isOvertaken(failure)
                    ? Future.succeededFuture()
                    : recordFailure(projectId, failure));
  }

  /** Automatic rollups wait for those that somebody has asked for. */
  private static List<MissedEvents> nextPass(
      Collection<BackfillProgress> ofProject, AnalyticsRules rules) {
    List<MissedEvents> all =
        ofProject.stream()
            .flatMap(
                each ->
                    rules
                        .definition(each.definition())
                        .map(of -> new MissedEvents(each, of))
                        .stream())
            .toList();
    List<MissedEvents> own = all.stream().filter(each -> !each.definition().automatic()).toList();
    return (own.isEmpty() ? all : own).stream().limit(MAX_SHARING_A_PASS).toList();
  }

  private Future<Void> step(List<MissedEvents> pass, AnalyticsRules rules) {
    if (pass.isEmpty()) {
      return Future.succeededFuture();
    }
    List<MissedEvents> uncounted =
        pass.stream().filter(each -> each.backfill().eventsTotal() == null).toList();
    if (!uncounted.isEmpty()) {
      // A flush queues behind each worker's open commit, which may have read the old version.
      return writePath
          .flush()
          .compose(searchable -> Future.all(uncounted.stream().map(this::recordTotal).toList()))
          .mapEmpty();
    }
    List<BackfillProgress> progress = pass.stream().map(MissedEvents::backfill).toList();
    return new BackfillStep(pass, rules)
        .fill(pagesOf(pass))
        .compose(step -> step.store(rows).map(step.atEnd()))
        .compose(done -> done ? changes.publish(progress) : Future.succeededFuture());
  }

  private Future<Void> recordTotal(MissedEvents missed) {
    return elasticsearch
        .search(
            search ->
                Searches.counting(search, elasticsearch.names().rawEvents(), missed.condition())
                    .requestCache(false))
        .compose(found -> backfills.recordTotal(missed.backfill(), Searches.totalOf(found)));
  }

  private EventPages pagesOf(List<MissedEvents> pass) {
    IndexNames names = elasticsearch.names();
    Stream<String> dimensions =
        pass.stream().flatMap(each -> each.definition().dimensions().stream());
    Instant now = clock.instant();
    return new EventPages(
        new EsqlRunner(elasticsearch, STEP_TIME_LIMIT),
        pass.stream().anyMatch(MissedEvents::mayHaveStacks) ? names.rawEvents() : names.hits(),
        Condition.any(pass.stream().map(MissedEvents::stillToCount).distinct().toList()),
        new HitProjection(pass.get(0).backfill().projectId(), dimensions, now),
        pass.stream().mapToLong(each -> each.backfill().eventsLeft()).max().orElseThrow(),
        now);
  }

  /** A step is overtaken by an erasure, by the definition's drop or by the project's deletion. */
  private static boolean isOvertaken(Throwable failure) {
    return failure instanceof Problem problem
        && (problem.code() == Problem.Code.CONFLICT || problem.code() == Problem.Code.NOT_FOUND);
  }

  private Future<Void> recordFailure(long projectId, Throwable failure) {
    String why =
        failure instanceof Problem problem
            ? problem.getMessage()
            : "The server met a fault of its own. Its log has the details.";
    return backfills.recordFailure(projectId, why).transform(noted -> Future.failedFuture(failure));
  }
}
