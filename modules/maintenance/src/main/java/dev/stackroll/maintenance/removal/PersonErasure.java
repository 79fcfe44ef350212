package dev.stackroll.maintenance.removal;

import com.google.common.collect.Lists;
import dev.stackroll.analytics.rules.BackfillStore;
import dev.stackroll.analytics.rules.RuleChanges;
import dev.stackroll.analytics.rules.RulesDraft;
import dev.stackroll.ingest.WritePath;
import dev.stackroll.ingest.deadletter.DeadLetters;
import dev.stackroll.maintenance.amendments.AmendmentStore;
import dev.stackroll.messaging.Endpoint;
import dev.stackroll.model.Event;
import dev.stackroll.model.Problem;
import dev.stackroll.postgres.ColumnArrays;
import dev.stackroll.postgres.Database;
import dev.stackroll.postgres.Sql;
import dev.stackroll.rollup.coverage.RollupGaps;
import dev.stackroll.search.client.Elasticsearch;
import dev.stackroll.search.client.IndexNames;
import dev.stackroll.search.condition.Condition;
import dev.stackroll.search.documents.DocumentRemover;
import dev.stackroll.search.endpoints.CopierEndpoints;
import dev.stackroll.search.hits.HitColumns;
import dev.stackroll.search.schema.EventColumns;
import io.vertx.core.Vertx;
import io.vertx.sqlclient.Row;
import io.vertx.sqlclient.Tuple;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.function.Consumer;

/**
 * Removes one person's raw events. Each step can be repeated, so a second try finishes a first.
 *
 * <p>An e-mail address never leads on to the other events of an id that was sent with it. People
 * share addresses, and anybody who has the public key can pair their own with another's id.
 */
record PersonErasure(
    Vertx vertx,
    Database database,
    Elasticsearch elasticsearch,
    WritePath writePath,
    RowDeleter deleter,
    DocumentDeleter documents,
    RuleChanges changes) {
  /** This keeps a run of erasures from building the same rollups over and over. */
  private static final Duration PAUSE_OF_AUTOMATIC_ROLLUPS = Duration.ofHours(1);

  private static final String THEIR_DEAD_LETTERS =
      """
      SELECT id, event_id, stacked, occurred_at, arrived_at FROM dead_letters
      WHERE project_id = $1 AND (visitor = $2 OR user_identity = $3 OR event_id = ANY($4))
        AND arrived_at <= $5
      LIMIT %d
      """
          .formatted(DeadLetters.MAX_LIMIT);

  private static final String THEIR_AMENDMENTS =
      "project_id = $1 AND (target = $2 OR lower(content::jsonb ->> 'email_address') = lower($2))";

  /** The events that arrived after {@code requestedAt} stay. */
  RemovalEndpoints.Erased erase(RemovalEndpoints.Person person, Instant requestedAt) {
    try {
      // Waiting amendments are applied first, so that they are erased with their events.
      AmendmentStore.APPLY.ask(vertx, Endpoint.Nothing.NOTHING).await();
      var withAddress = new EmailAddressFinder(database, elasticsearch, writePath).find(person);
      deleter.deleteAll("amendments", THEIR_AMENDMENTS, Tuple.of(person.projectId(), person.id()));
      long visitor = writePath.forgetVisitor(person.projectId(), person.id()).await();
      long events = eraseEvents(person, visitor, withAddress, requestedAt);
      new BackfillStore(database).discardReads(person.projectId()).await();
      CopierEndpoints.SYNC.ask(vertx, Endpoint.Nothing.NOTHING).await();
      return new RemovalEndpoints.Erased(events, withAddress.otherIds());
    } catch (Problem failure) {
      String message = "The erasure is not complete, so repeat it. " + failure.getMessage();
      throw new Problem(failure.code(), message, failure);
    }
  }

  /** The stacks come first, since only the events say which they are. */
  private long eraseEvents(
      RemovalEndpoints.Person person,
      long visitor,
      EmailAddressFinder.Found withAddress,
      Instant requestedAt) {
    Condition arrivedEarlier =
        Condition.all(
            DocumentDeleter.ofProject(person.projectId()),
            DocumentDeleter.upTo(EventColumns.ARRIVAL, requestedAt));
    Condition byVisitor = Condition.is(HitColumns.VISITOR, visitor);
    // The first column finds them quickly, but ignores case and holds the parts of an address too.
    Condition byIdentity =
        Condition.all(
            Condition.is(EventColumns.USER, EventColumns.USER.normalise(person.id())),
            Condition.is(EventColumns.USER_HASH, Event.hashOfUser(person.id())));
    Condition stacked =
        Condition.all(arrivedEarlier, Condition.any(byVisitor, byIdentity, withAddress.indexed()));
    var texts = new StackTextErasure(database, elasticsearch, person.id(), stacked);

    Tuple theirs =
        Tuple.of(
            person.projectId(),
            visitor,
            person.id(),
            withAddress.deadLetterEventIds().toArray(String[]::new),
            Sql.time(requestedAt));
    long letters = eraseDeadLetters(theirs, texts, requestedAt);
    IndexNames names = elasticsearch.names();
    elasticsearch.refresh(names.rawEvents()).await();
    texts.cleanStacksOfIndexedEvents();
    return letters
        + eraseTracked(person.projectId(), Condition.all(arrivedEarlier, byVisitor), requestedAt)
        + documents.eraseStacked(stacked, new RollupGaps(database), requestedAt);
  }

  /**
   * Automatic rollups must answer as the raw events do, so they cannot stay. They go first, since a
   * second try may find no events, and again afterwards, in case one was added meanwhile.
   */
  private long eraseTracked(long projectId, Condition theirs, Instant requestedAt) {
    String hits = elasticsearch.names().hits();
    if (documents.remover().find(hits, theirs).await().isEmpty()) {
      return 0;
    }
    dropAutomaticRollups(projectId);
    long erased = documents.erase(hits, theirs, requestedAt);
    dropAutomaticRollups(projectId);
    return erased;
  }

  private void dropAutomaticRollups(long projectId) {
    Consumer<RulesDraft> drop =
        draft ->
            draft
                .before()
                .automaticDefinitions()
                .forEach(each -> draft.dropDefinition(each.id(), PAUSE_OF_AUTOMATIC_ROLLUPS));
    changes.apply(projectId, drop).await();
  }

  /** Dead letters get markers too, since a replay that timed out may yet index them. */
  private long eraseDeadLetters(Tuple theirs, StackTextErasure texts, Instant requestedAt) {
    DeadLetters letters = writePath.deadLetters();
    long deleted = 0;
    for (List<Row> page = nextDeadLetters(theirs);
        !page.isEmpty();
        page = nextDeadLetters(theirs)) {
      List<Long> ids = Lists.transform(page, row -> row.getLong("id"));
      letters.stackedEvents(ids).await().forEach(texts::cleanStackOf);
      List<DocumentRemover.DocumentAddress> places = Lists.transform(page, this::placeInIndex);
      documents.remover().eraseDeadLetters(places, requestedAt).await();
      deleted +=
          deleter.deleteAll(
              "dead_letters", "id = ANY($1)", ColumnArrays.of(ids).bigint(id -> id).tuple());
    }
    letters.replaysUnderWay().await();
    return deleted;
  }

  private DocumentRemover.DocumentAddress placeInIndex(Row deadLetter) {
    IndexNames names = elasticsearch.names();
    return DocumentRemover.DocumentAddress.ofEvent(
        deadLetter.getBoolean("stacked") ? names.events() : names.hits(),
        deadLetter.getString("event_id"),
        Sql.instant(deadLetter, "occurred_at"),
        Sql.instant(deadLetter, "arrived_at"));
  }

  private List<Row> nextDeadLetters(Tuple theirs) {
    return database.query(THEIR_DEAD_LETTERS, theirs, row -> row).await();
  }
}
