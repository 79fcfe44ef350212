package dev.stackroll.maintenance.removal;

import com.google.common.collect.Lists;
import dev.stackroll.analytics.rules.BackfillStore;
import dev.stackroll.ingest.WritePath;
import dev.stackroll.ingest.deadletter.DeadLetters;
import dev.stackroll.maintenance.amendments.AmendmentStore;
import dev.stackroll.maintenance.removal.PersonFinder.FoundPerson;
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
import dev.stackroll.search.format.IndexFormat;
import dev.stackroll.search.hits.HitColumns;
import dev.stackroll.search.schema.EventColumns;
import io.vertx.core.Vertx;
import io.vertx.sqlclient.Row;
import io.vertx.sqlclient.Tuple;
import java.time.Instant;
import java.util.List;

/** Removes one person's raw events. Each step can be repeated, so a second try finishes a first. */
record PersonErasure(
    Vertx vertx,
    Database database,
    Elasticsearch elasticsearch,
    WritePath writePath,
    RowDeleter deleter,
    DocumentDeleter documents) {

  private static final String THEIR_DEAD_LETTERS =
      """
      SELECT id, event_id, stacked, occurred_at, arrived_at FROM dead_letters
      WHERE project_id = $1 AND arrived_at <= $5
        AND (visitor = ANY($2) OR user_identity = ANY($3) OR event_id = ANY($4))
      LIMIT %d
      """
          .formatted(DeadLetters.MAX_LIMIT);

  private static final String THEIR_AMENDMENTS =
      """
      project_id = $1 AND (target = ANY($2) OR lower(content::jsonb ->> 'email_address') = lower($3))\
      """;

  /** Returns the number of events erased. Those that arrived after {@code requestedAt} stay. */
  long erase(RemovalEndpoints.Person asked, Instant requestedAt) {
    try {
      // Waiting amendments are applied first, so that they are erased with their events.
      AmendmentStore.APPLY.ask(vertx, Endpoint.Nothing.NOTHING).await();
      return erase(new PersonFinder(database, elasticsearch, writePath).find(asked), requestedAt);
    } catch (Problem failure) {
      if (failure.code() == Problem.Code.UNPROCESSABLE) {
        throw failure;
      }
      String message = "The erasure is not complete, so repeat it. " + failure.getMessage();
      throw new Problem(failure.code(), message, failure);
    }
  }

  private long erase(FoundPerson person, Instant requestedAt) {
    long projectId = person.projectId();
    deleter.deleteAll(
        "amendments",
        THEIR_AMENDMENTS,
        Tuple.of(projectId, person.ids().toArray(String[]::new), person.address()));
    List<Long> visitors =
        person.ids().stream().map(id -> writePath.forgetVisitor(projectId, id).await()).toList();
    long events = eraseEvents(person, visitors, requestedAt);
    new BackfillStore(database).discardReads(projectId).await();
    CopierEndpoints.SYNC.ask(vertx, Endpoint.Nothing.NOTHING).await();
    if (!person.isComplete()) {
      throw new Problem(Problem.Code.STORAGE_FAILURE, IndexFormat.USER_EMAILS_PENDING);
    }
    return events;
  }

  /** The stacks come first, since only the events say which they are. */
  private long eraseEvents(FoundPerson person, List<Long> visitors, Instant requestedAt) {
    Condition arrivedEarlier =
        Condition.all(
            DocumentDeleter.ofProject(person.projectId()),
            DocumentDeleter.upTo(EventColumns.ARRIVAL, requestedAt));
    Condition byVisitor = Condition.oneOf(HitColumns.VISITOR, visitors);
    // The first column finds them quickly, but ignores case and holds the parts of an address too.
    Condition byIdentity =
        Condition.all(
            Condition.oneOf(
                EventColumns.USER, Lists.transform(person.ids(), EventColumns.USER::normalise)),
            Condition.oneOf(
                EventColumns.USER_HASH, Lists.transform(person.ids(), Event::hashOfUser)));
    Condition byAddress = person.eventsWithAddress();
    Condition stacked =
        Condition.all(arrivedEarlier, Condition.any(byVisitor, byIdentity, byAddress));
    var texts = new StackTextErasure(database, elasticsearch, person.ids(), stacked);

    Tuple theirs =
        Tuple.of(
            person.projectId(),
            visitors.toArray(Long[]::new),
            person.ids().toArray(String[]::new),
            person.deadLettersWithAddress().toArray(String[]::new),
            Sql.time(requestedAt));
    long letters = eraseDeadLetters(theirs, texts, requestedAt);
    IndexNames names = elasticsearch.names();
    elasticsearch.refresh(names.rawEvents()).await();
    texts.cleanStacksOfIndexedEvents();
    // The events with the address go last, because a second try finds the ids through them.
    var gaps = new RollupGaps(database);
    return letters
        + documents.erase(names.hits(), Condition.all(arrivedEarlier, byVisitor), requestedAt)
        + documents.eraseStacked(
            Condition.all(stacked, Condition.not(byAddress)), gaps, requestedAt)
        + documents.eraseStacked(Condition.all(stacked, byAddress), gaps, requestedAt);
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
