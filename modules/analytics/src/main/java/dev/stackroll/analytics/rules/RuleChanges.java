package dev.stackroll.analytics.rules;

import com.google.common.collect.Lists;
import dev.stackroll.catalog.projects.AnalyticsRulesStore;
import dev.stackroll.catalog.projects.Projects;
import dev.stackroll.messaging.Endpoint;
import dev.stackroll.messaging.Endpoint.Nothing;
import dev.stackroll.messaging.RemoteCodec;
import dev.stackroll.messaging.RemoteCodec.Target;
import dev.stackroll.model.analytics.AnalyticsRules;
import dev.stackroll.postgres.Database;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import io.vertx.sqlclient.SqlConnection;
import java.time.Clock;
import java.time.Duration;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Predicate;

/**
 * Stores a change of rules, together with the work that it leaves for the maintenance jobs. It may
 * be used from any verticle.
 */
public record RuleChanges(Vertx vertx, Database database, Projects projects, Clock clock) {
  /** The rules on both sides of a change. They are equal if it changed nothing. */
  public record Change(AnalyticsRules before, AnalyticsRules after, boolean hasEvents) {}

  /** Asks to remove what a project's current retention no longer keeps of some kinds of data. */
  public record Expiry(long projectId, List<RetainedData> kinds) {}

  /** Answers once the expired data is gone, including all that was accepted before the request. */
  public static final Endpoint<Expiry, Nothing> EXPIRE =
      new Endpoint<>(
          "removal.expire", Duration.ofHours(1), new RemoteCodec<>(Target.SINGLETON_NODE) {});

  /** Starts new backfills ahead of their timer, which makes up for a lost request. */
  public static final Endpoint<Nothing, Nothing> WAKE_BACKFILL =
      new Endpoint<>(
          "backfill.wake", Duration.ofSeconds(30), new RemoteCodec<>(Target.SINGLETON_NODE) {});

  /**
   * The change holds for every post and query made after it. If the edit throws, nothing changes.
   * An edit that lengthens a retention runs twice.
   */
  public Future<Change> apply(long projectId, Consumer<RulesDraft> edit) {
    return applyIf(draft -> draft.lengthenedKinds().isEmpty(), projectId, edit)
        .compose(
            draft ->
                draft.lengthenedKinds().isEmpty()
                    ? Future.succeededFuture(changeOf(draft))
                    : lengthen(projectId, draft.lengthenedKinds(), edit))
        // This also follows a failure, since a commit can lose only its reply.
        .eventually(() -> projects.invalidateEverywhere(projectId))
        .andThen(outcome -> WAKE_BACKFILL.ask(vertx, Nothing.NOTHING));
  }

  /** Gives the change that the edit would make now, or fails as the edit itself would. */
  public Future<Change> preview(long projectId, Consumer<RulesDraft> edit) {
    return applyIf(draft -> false, projectId, edit).map(RuleChanges::changeOf);
  }

  /**
   * Lets queries use the rebuilt history of some definitions of one project, and ends their
   * backfills.
   */
  public Future<Void> publish(List<BackfillProgress> backfills) {
    long projectId = backfills.get(0).projectId();
    List<Integer> finished = Lists.transform(backfills, BackfillProgress::definition);
    Consumer<RulesDraft> edit =
        draft -> backfills.forEach(each -> draft.markBackfilled(each.definition(), each.from()));
    return database.transaction(
        transaction ->
            draft(transaction, projectId, edit)
                .compose(draft -> store(transaction, projectId, draft))
                .compose(stored -> BackfillStore.end(transaction, projectId, finished)));
  }

  /** What has expired is hidden until a sweep removes it, and a longer rule would show it again. */
  private Future<Change> lengthen(
      long projectId, List<RetainedData> lengthened, Consumer<RulesDraft> edit) {
    return EXPIRE
        .ask(vertx, new Expiry(projectId, lengthened))
        .compose(expired -> applyIf(draft -> true, projectId, edit))
        .compose(
            draft ->
                markUnexpiredKinds(projectId, lengthened)
                    .map(marked -> new Change(draft.before(), marked.build(), marked.hasEvents()))
                    // The change is made, and without the marks some answers only warn needlessly.
                    .otherwise(changeOf(draft)));
  }

  /**
   * Spares the history that is imported next a warning, if nothing was lost in its time. This takes
   * a version of its own, because an old event can still be lost until the longer rule is in force.
   * An expiry of no kinds only flushes, which puts all events of the former rules in the totals.
   */
  private Future<RulesDraft> markUnexpiredKinds(long projectId, List<RetainedData> lengthened) {
    return EXPIRE
        .ask(vertx, new Expiry(projectId, List.of()))
        .compose(
            flushed ->
                database.transaction(
                    transaction ->
                        draft(transaction, projectId, unchanged -> {})
                            .compose(
                                draft ->
                                    new UnexpiredKinds(transaction, projectId, draft)
                                        .mark(lengthened))
                            .compose(draft -> store(transaction, projectId, draft))));
  }

  private Future<RulesDraft> applyIf(
      Predicate<RulesDraft> mayStore, long projectId, Consumer<RulesDraft> edit) {
    return database.transaction(
        transaction ->
            draft(transaction, projectId, edit)
                .compose(
                    draft ->
                        mayStore.test(draft)
                            ? store(transaction, projectId, draft)
                            : Future.succeededFuture(draft)));
  }

  private static Change changeOf(RulesDraft draft) {
    return new Change(draft.before(), draft.build(), draft.hasEvents());
  }

  /** Locks the project's rules until the transaction ends. */
  private Future<RulesDraft> draft(
      SqlConnection transaction, long projectId, Consumer<RulesDraft> edit) {
    return AnalyticsRulesStore.lock(transaction, projectId)
        .map(
            locked -> {
              var draft = new RulesDraft(locked.rules(), locked.hasEvents(), clock.instant());
              edit.accept(draft);
              return draft;
            });
  }

  private Future<RulesDraft> store(SqlConnection transaction, long projectId, RulesDraft draft) {
    AnalyticsRules rules = draft.build();
    if (rules.equals(draft.before())) {
      return Future.succeededFuture(draft);
    }
    return AnalyticsRulesStore.store(transaction, projectId, rules)
        .compose(stored -> BackfillStore.begin(transaction, projectId, draft, clock.instant()))
        .compose(begun -> BackfillStore.drop(transaction, projectId, draft.droppedDefinitions()))
        .compose(
            dropped -> AutomaticRollupStore.record(transaction, projectId, draft, clock.instant()))
        .map(draft);
  }
}
