package dev.stackroll.maintenance.removal;

import com.google.common.collect.Iterables;
import dev.stackroll.ingest.WritePath;
import dev.stackroll.ingest.deadletter.DeadLetters;
import dev.stackroll.model.EmailAddresses;
import dev.stackroll.model.Problem;
import dev.stackroll.model.StoredEvent;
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
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Finds whom an erasure is about. An id stands for itself. An e-mail address also stands for each
 * id that the application sent together with it.
 */
record PersonFinder(Database database, Elasticsearch elasticsearch, WritePath writePath) {
  /** An address that more users share is a placeholder, and names no one person. */
  private static final int MAX_IDS_OF_ADDRESS = 20;

  private static final String STACKED_DEAD_LETTERS =
      "SELECT id FROM dead_letters WHERE project_id = $1 AND stacked AND id > $2 ORDER BY id LIMIT "
          + DeadLetters.MAX_LIMIT;

  /**
   * What a person's events are known by.
   *
   * @param address is null unless the erasure was asked for by an e-mail address
   * @param deadLettersWithAddress the ids of their events
   * @param isComplete false while older events may have the address without being found by it
   */
  record FoundPerson(
      long projectId,
      List<String> ids,
      @Nullable String address,
      List<String> deadLettersWithAddress,
      boolean isComplete) {

    /** This includes an event whose description has the address, whoever its user is. */
    Condition eventsWithAddress() {
      return address == null
          ? Condition.never()
          : Condition.any(has(EventColumns.USER, address), has(EventColumns.USER_EMAIL, address));
    }
  }

  FoundPerson find(RemovalEndpoints.Person asked) {
    long projectId = asked.projectId();
    if (!EmailAddresses.hasNameAndDomain(asked.id())) {
      return new FoundPerson(projectId, List.of(asked.id()), null, List.of(), true);
    }
    String address = asked.id();
    boolean isComplete =
        new RewriteProgress(database).isFinished(IndexFormat.USER_EMAILS.format()).await();
    writePath.flush().await();
    Set<String> ids = new LinkedHashSet<>(List.of(address));
    ids.addAll(indexedIdsWith(address, projectId));
    List<String> letters = new ArrayList<>();
    eachStackedDeadLetter(
        projectId,
        letter -> {
          boolean isOwnAddress = holds(letter, EventColumns.USER_EMAIL, address);
          if (isOwnAddress) {
            Optional.ofNullable(letter.event().identity()).ifPresent(ids::add);
          }
          if (isOwnAddress || holds(letter, EventColumns.USER, address)) {
            letters.add(letter.id());
          }
        });
    if (ids.size() - 1 > MAX_IDS_OF_ADDRESS) {
      throw new Problem(
          Problem.Code.UNPROCESSABLE,
          "More than %d users have this address, so nothing was erased. Erase each by their id."
              .formatted(MAX_IDS_OF_ADDRESS));
    }
    return new FoundPerson(projectId, List.copyOf(ids), address, letters, isComplete);
  }

  private List<String> indexedIdsWith(String address, long projectId) {
    elasticsearch.refresh(elasticsearch.names().events()).await();
    Condition withIdAndAddress =
        Condition.all(
            DocumentDeleter.ofProject(projectId),
            has(EventColumns.USER_EMAIL, address),
            Condition.exists(EventColumns.USER_HASH));
    // One of the ids may be the address itself, and one more shows that there are too many.
    return new EventEditor(elasticsearch)
            .findNewestOfEach(EventColumns.USER_HASH, withIdAndAddress, MAX_IDS_OF_ADDRESS + 2)
            .await()
            .stream()
            .map(found -> Objects.requireNonNull(found.stored().event().identity()))
            .toList();
  }

  private void eachStackedDeadLetter(long projectId, Consumer<StoredEvent> action) {
    for (List<Long> page = deadLettersAfter(0, projectId);
        !page.isEmpty();
        page = deadLettersAfter(Iterables.getLast(page), projectId)) {
      writePath.deadLetters().stackedEvents(page).await().forEach(action);
    }
  }

  private List<Long> deadLettersAfter(long id, long projectId) {
    return database
        .query(STACKED_DEAD_LETTERS, Tuple.of(projectId, id), row -> row.getLong("id"))
        .await();
  }

  private static Condition has(Column column, String text) {
    return Condition.is(column, column.normalise(text));
  }

  private static boolean holds(StoredEvent event, Column column, String text) {
    return EventColumns.TABLE.valuesOf(column, event).stream()
        .anyMatch(value -> column.normalise(value.toString()).equals(column.normalise(text)));
  }
}
