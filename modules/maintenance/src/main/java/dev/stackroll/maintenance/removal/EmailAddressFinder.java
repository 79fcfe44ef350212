package dev.stackroll.maintenance.removal;

import dev.stackroll.ingest.WritePath;
import dev.stackroll.ingest.deadletter.DeadLetters;
import dev.stackroll.model.Problem;
import dev.stackroll.model.StoredEvent;
import dev.stackroll.model.formats.EmailAddresses;
import dev.stackroll.postgres.Database;
import dev.stackroll.search.client.Elasticsearch;
import dev.stackroll.search.condition.Condition;
import dev.stackroll.search.documents.EventEditor;
import dev.stackroll.search.format.IndexFormat;
import dev.stackroll.search.format.RewriteProgress;
import dev.stackroll.search.schema.Column;
import dev.stackroll.search.schema.EventColumns;
import io.vertx.sqlclient.Tuple;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;

/** Finds the events that hold an e-mail address, if that is what an erasure was given. */
record EmailAddressFinder(Database database, Elasticsearch elasticsearch, WritePath writePath) {
  /** An address that more users share is a placeholder, and their ids would tell nobody much. */
  private static final int MAX_IDS = 20;

  private static final List<Column> COLUMNS = List.of(EventColumns.USER, EventColumns.USER_NAME);

  private static final String STACKED_DEAD_LETTERS =
      "SELECT id FROM dead_letters WHERE project_id = $1 AND stacked AND id > $2 ORDER BY id LIMIT "
          + DeadLetters.MAX_LIMIT;

  /**
   * The events that hold the address.
   *
   * @param otherIds the identities of their users, other than the address itself
   */
  record Found(Condition indexed, List<String> deadLetterEventIds, List<String> otherIds) {
    static final Found NOTHING = new Found(Condition.never(), List.of(), List.of());
  }

  Found find(RemovalEndpoints.Person person) {
    String address = person.id();
    if (!EmailAddresses.hasNameAndDomain(address)) {
      return Found.NOTHING;
    }
    if (!new RewriteProgress(database).isFinished(IndexFormat.USER_EMAILS.format()).await()) {
      throw new Problem(Problem.Code.STORAGE_FAILURE, IndexFormat.USER_EMAILS_PENDING);
    }
    writePath.flush().await();
    Condition indexed =
        Condition.any(
            COLUMNS.stream().map(each -> Condition.is(each, each.normalise(address))).toList());
    List<StoredEvent> letters = deadLettersWith(address, person.projectId());
    List<String> otherIds =
        Stream.concat(oneEventOfEachUser(indexed, person.projectId()), letters.stream())
            .map(stored -> stored.event().identity())
            .filter(Objects::nonNull)
            .filter(id -> !id.equals(address))
            .distinct()
            .limit(MAX_IDS)
            .toList();
    return new Found(indexed, letters.stream().map(StoredEvent::id).toList(), otherIds);
  }

  private Stream<StoredEvent> oneEventOfEachUser(Condition events, long projectId) {
    elasticsearch.refresh(elasticsearch.names().events()).await();
    Condition withUser =
        Condition.all(
            DocumentDeleter.ofProject(projectId), events, Condition.exists(EventColumns.USER_HASH));
    // One of these users may be known by the address itself.
    return new EventEditor(elasticsearch)
        .findNewestOfEach(EventColumns.USER_HASH, withUser, MAX_IDS + 1).await().stream()
            .map(EventEditor.FoundEvent::stored);
  }

  private List<StoredEvent> deadLettersWith(String address, long projectId) {
    List<StoredEvent> found = new ArrayList<>();
    for (List<Long> page = deadLettersAfter(0, projectId);
        !page.isEmpty();
        page = deadLettersAfter(page.get(page.size() - 1), projectId)) {
      writePath
          .deadLetters()
          .stackedEvents(page)
          .await()
          .filter(letter -> COLUMNS.stream().anyMatch(column -> holds(letter, column, address)))
          .forEach(found::add);
    }
    return found;
  }

  private List<Long> deadLettersAfter(long id, long projectId) {
    return database
        .query(STACKED_DEAD_LETTERS, Tuple.of(projectId, id), row -> row.getLong("id"))
        .await();
  }

  private static boolean holds(StoredEvent event, Column column, String text) {
    return EventColumns.TABLE.valuesOf(column, event).stream()
        .anyMatch(value -> column.normalise(value.toString()).equals(column.normalise(text)));
  }
}
