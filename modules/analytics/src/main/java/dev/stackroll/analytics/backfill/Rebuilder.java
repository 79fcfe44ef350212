package dev.stackroll.analytics.backfill;

import dev.stackroll.analytics.rules.RuleChanges;
import dev.stackroll.catalog.AnalyticsRules;
import dev.stackroll.catalog.Database;
import dev.stackroll.catalog.Projects;
import dev.stackroll.ingest.WritePath;
import dev.stackroll.model.Problem;
import dev.stackroll.model.analytics.Definition;
import dev.stackroll.model.analytics.Rules;
import dev.stackroll.rollup.RebuiltRows;
import dev.stackroll.search.Elasticsearch;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import java.time.Clock;
import java.util.List;

/**
 * Takes builds forward, a step at a time. All that it knows is stored, so any step can follow a
 * crash.
 */
final class Rebuilder {
  private final Elasticsearch elasticsearch;
  private final WritePath writePath;
  private final AnalyticsRules analyticsRules;
  private final Clock clock;
  private final Backfills backfills;
  private final RebuiltRows rows;
  private final RuleChanges changes;

  Rebuilder(
      Vertx vertx,
      Database database,
      Elasticsearch elasticsearch,
      WritePath writePath,
      Projects projects,
      AnalyticsRules analyticsRules,
      Clock clock,
      Database keyed) {
    this.elasticsearch = elasticsearch;
    this.writePath = writePath;
    this.analyticsRules = analyticsRules;
    this.clock = clock;
    backfills = new Backfills(database);
    rows = new RebuiltRows(keyed);
    changes = new RuleChanges(vertx, database, projects, clock);
  }

  Future<List<Chore>> chores() {
    return backfills
        .all()
        .map(
            builds ->
                builds.stream()
                    .map(
                        build ->
                            new Chore(
                                "The backfill",
                                build.projectId(),
                                build.definition(),
                                () -> step(build)))
                    .toList());
  }

  private Future<?> step(Backfill build) {
    return analyticsRules
        .current(build.projectId())
        .compose(
            rules ->
                rules
                    .definition(build.definition())
                    .map(definition -> step(build, rules, definition))
                    .orElseGet(Future::succeededFuture))
        .recover(failure -> overtaken(failure) ? Future.succeededFuture() : report(build, failure));
  }

  private Future<Void> step(Backfill build, Rules rules, Definition definition) {
    var history = new History(elasticsearch, build, definition);
    if (build.eventsTotal() == null) {
      // A flush queues behind each worker's open commit, which may have read the old version.
      return writePath
          .flush()
          .compose(searchable -> history.count())
          .compose(events -> backfills.counted(build, events));
    }
    return new Stretch(build, rules, clock.instant())
        .fill(history)
        .compose(stretch -> stretch.store(build, rows).map(stretch.atEnd()))
        .compose(done -> done ? changes.publish(build).mapEmpty() : Future.succeededFuture());
  }

  /** By an erasure, by the definition's drop or by the project's deletion. */
  private static boolean overtaken(Throwable failure) {
    return failure instanceof Problem problem
        && (problem.code() == Problem.Code.CONFLICT || problem.code() == Problem.Code.NOT_FOUND);
  }

  private Future<Void> report(Backfill build, Throwable failure) {
    String why =
        failure instanceof Problem problem
            ? problem.getMessage()
            : "The server met a fault of its own. Its log has the details.";
    return backfills.failed(build, why).transform(noted -> Future.failedFuture(failure));
  }
}
