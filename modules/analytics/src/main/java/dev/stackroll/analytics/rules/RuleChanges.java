package dev.stackroll.analytics.rules;

import dev.stackroll.analytics.Services;
import dev.stackroll.analytics.backfill.Backfill;
import dev.stackroll.analytics.backfill.BackfillVerticle;
import dev.stackroll.analytics.backfill.Backfills;
import dev.stackroll.analytics.backfill.DroppedRows;
import dev.stackroll.analytics.removal.Removal;
import dev.stackroll.catalog.AnalyticsRules;
import dev.stackroll.catalog.Database;
import dev.stackroll.catalog.Projects;
import dev.stackroll.model.analytics.Definition;
import dev.stackroll.model.analytics.Rules;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import io.vertx.sqlclient.SqlConnection;
import java.time.Clock;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;

/**
 * Stores a change of rules together with the background work that it leaves. Usable from any
 * verticle.
 */
public final class RuleChanges {
  /** The rules on both sides of a change. They are equal if it changed nothing. */
  public record Change(Rules before, Rules after, boolean hasEvents) {}

  private final Vertx vertx;
  private final Database database;
  private final Projects projects;
  private final Clock clock;

  // SHIM: use the other constructor.
  public RuleChanges(Vertx vertx, Services services) {
    this(vertx, services.database(), services.projects(), services.clock());
  }

  public RuleChanges(Vertx vertx, Database database, Projects projects, Clock clock) {
    this.vertx = vertx;
    this.database = database;
    this.projects = projects;
    this.clock = clock;
  }

  /**
   * Holds for every post and query made after it. The edit runs twice. If it throws, nothing
   * changes.
   */
  public Future<Change> apply(long projectId, Consumer<RulesDraft> edit) {
    return preview(projectId, edit)
        .compose(change -> expireBeforeLengthening(projectId, change))
        .compose(
            expired -> database.transaction(transaction -> apply(transaction, projectId, edit)))
        // Also after a failure, since a commit can lose only its reply.
        .eventually(() -> projects.changed(projectId))
        .andThen(outcome -> BackfillVerticle.wake(vertx));
  }

  /** The change that the edit would make now. It fails as the edit itself would. */
  public Future<Change> preview(long projectId, Consumer<RulesDraft> edit) {
    return database
        .transaction(transaction -> AnalyticsRules.lock(transaction, projectId))
        .map(
            locked -> {
              var draft = new RulesDraft(locked.rules(), locked.hasEvents(), clock.instant());
              edit.accept(draft);
              return new Change(locked.rules(), draft.build(), locked.hasEvents());
            });
  }

  /** What has expired is hidden until a sweep removes it, and a longer rule would show it again. */
  private Future<?> expireBeforeLengthening(long projectId, Change change) {
    List<Kept> lengthened =
        Arrays.stream(Kept.values())
            .filter(
                kind -> kind.isLengthened(change.before().retention(), change.after().retention()))
            .toList();
    return lengthened.isEmpty() || !change.hasEvents()
        ? Future.succeededFuture()
        : Removal.EXPIRE.ask(vertx, new Removal.Expired(projectId, lengthened));
  }

  /** Lets queries use a definition's rebuilt history, and ends its build. */
  public Future<?> publish(Backfill built) {
    return database.transaction(
        transaction ->
            apply(
                    transaction,
                    built.projectId(),
                    draft -> draft.cover(built.definition(), built.from()))
                .compose(
                    published ->
                        Backfills.end(
                            transaction, built.projectId(), List.of(built.definition()))));
  }

  private Future<Change> apply(
      SqlConnection transaction, long projectId, Consumer<RulesDraft> edit) {
    return AnalyticsRules.lock(transaction, projectId)
        .compose(
            locked -> {
              Instant now = clock.instant();
              var draft = new RulesDraft(locked.rules(), locked.hasEvents(), now);
              edit.accept(draft);
              var change = new Change(locked.rules(), draft.build(), locked.hasEvents());
              if (change.after().equals(change.before())) {
                return Future.succeededFuture(change);
              }
              List<Integer> unbuilt =
                  locked.hasEvents() ? onlyIn(change.after(), change.before()) : List.of();
              List<Integer> dropped = onlyIn(change.before(), change.after());
              return AnalyticsRules.store(transaction, projectId, change.after())
                  .compose(
                      stored ->
                          Backfills.begin(transaction, projectId, unbuilt, draft.rawEvents(), now))
                  .compose(begun -> Backfills.end(transaction, projectId, dropped))
                  .compose(ended -> DroppedRows.schedule(transaction, projectId, dropped))
                  .map(change);
            });
  }

  private static List<Integer> onlyIn(Rules these, Rules others) {
    return these.definitions().stream()
        .map(Definition::id)
        .filter(id -> others.definition(id).isEmpty())
        .toList();
  }
}
