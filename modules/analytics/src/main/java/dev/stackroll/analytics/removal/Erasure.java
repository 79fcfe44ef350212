package dev.stackroll.analytics.removal;

import dev.stackroll.analytics.Services;
import dev.stackroll.analytics.amendments.Amendments;
import dev.stackroll.analytics.backfill.Backfills;
import dev.stackroll.catalog.Sql;
import dev.stackroll.model.Event;
import dev.stackroll.model.Problem;
import dev.stackroll.model.bus.Endpoint;
import dev.stackroll.rollup.RollupGaps;
import dev.stackroll.search.IndexNames;
import dev.stackroll.search.condition.Condition;
import dev.stackroll.search.hits.HitColumns;
import dev.stackroll.search.schema.EventColumns;
import io.vertx.core.Vertx;
import io.vertx.sqlclient.Tuple;
import java.time.Instant;

/** Removes one person's raw events. Each step can be repeated, so a second try finishes a first. */
final class Erasure {

  private static final String THEIR_LETTERS =
      "project_id = $1 AND (visitor = $2 OR user_identity = $3) AND arrived_at <= $4";

  private final Vertx vertx;
  private final Services services;
  private final Tables tables;
  private final Documents documents;

  Erasure(Vertx vertx, Services services) {
    this.vertx = vertx;
    this.services = services;
    tables = new Tables(services.database());
    documents = new Documents(services.elasticsearch());
  }

  /** Gives the number of events. Those that arrived after {@code asked} stay. */
  long erase(Removal.Person person, Instant asked) {
    try {
      // What waits for one of their events goes onto it, and then with it.
      Amendments.APPLY.ask(vertx, Endpoint.Nothing.NOTHING).await();
      tables.deleteAll(
          "amendments",
          "project_id = $1 AND target = $2",
          Tuple.of(person.projectId(), person.id()));
      long visitor = services.writePath().forgetVisitor(person.projectId(), person.id()).await();
      long events = deadLetters(person, visitor, asked) + indexed(person, visitor, asked);
      new Backfills(services.database()).discardReads(person.projectId()).await();
      return events;
    } catch (Problem failure) {
      throw new Problem(
          failure.code(),
          "The erasure is not complete, so repeat it. " + failure.getMessage(),
          failure);
    }
  }

  private long deadLetters(Removal.Person person, long visitor, Instant asked) {
    Tuple theirs = Tuple.of(person.projectId(), visitor, person.id(), Sql.time(asked));
    long deleted = tables.deleteAll("dead_letters", THEIR_LETTERS, theirs);
    services.writePath().deadLetters().replaysUnderWay().await();
    return deleted;
  }

  private long indexed(Removal.Person person, long visitor, Instant asked) {
    IndexNames names = services.elasticsearch().names();
    documents.refresh(names.rawEvents());
    Condition sent =
        Condition.all(
            Documents.ofProject(person.projectId()), Documents.upTo(EventColumns.ARRIVAL, asked));
    Condition byVisitor = Condition.is(HitColumns.VISITOR, visitor);
    // The first column finds them quickly, but ignores case and holds the parts of an address too.
    Condition byIdentity =
        Condition.all(
            Condition.is(EventColumns.USER, EventColumns.USER.normalise(person.id())),
            Condition.is(EventColumns.USER_HASH, Event.hashOfUser(person.id())));
    return documents.delete(names.hits(), Condition.all(sent, byVisitor))
        + documents.erase(
            Condition.all(sent, Condition.any(byVisitor, byIdentity)),
            new RollupGaps(services.database()));
  }
}
