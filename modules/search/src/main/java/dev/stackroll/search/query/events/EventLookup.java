package dev.stackroll.search.query.events;

import com.fasterxml.jackson.databind.JsonNode;
import dev.stackroll.catalog.stacks.Stacks;
import dev.stackroll.model.Problem;
import dev.stackroll.model.StoredEvent;
import dev.stackroll.model.Text;
import dev.stackroll.model.TimeRange;
import dev.stackroll.model.query.EventDetail;
import dev.stackroll.search.client.Searches;
import dev.stackroll.search.condition.Condition;
import dev.stackroll.search.condition.EsqlStatement;
import dev.stackroll.search.condition.QueryDsl;
import dev.stackroll.search.query.EsqlRunner;
import dev.stackroll.search.query.paging.Keyset;
import dev.stackroll.search.query.paging.ListPosition;
import dev.stackroll.search.query.selection.ReadScope;
import dev.stackroll.search.schema.Column;
import dev.stackroll.search.schema.EventColumns;
import io.vertx.core.Future;
import java.util.List;
import java.util.Optional;

/** Reads events by id. */
public record EventLookup(EsqlRunner esql, ReadScope readScope) {
  /** The events that exist, in no order, and the length of their stored JSON. */
  public record FoundEvents(List<StoredEvent> events, long payloadChars) {
    static FoundEvents in(List<JsonNode> documents) {
      return new FoundEvents(
          documents.stream().map(EventColumns::read).toList(),
          documents.stream()
              .mapToLong(document -> document.path(EventColumns.PAYLOAD.name()).asText().length())
              .sum());
    }
  }

  /** Fails with {@code NOT_FOUND} if the event is out of scope or its stack is deleted. */
  public Future<EventDetail> findDetail(Stacks stacks, EventDetail.Query query) {
    String id = query.eventId();
    return find(List.of(id))
        .map(found -> found.events().stream().findFirst().orElseThrow(() -> notFound(id)))
        .compose(event -> detailIfStackLives(stacks, event));
  }

  private Future<EventDetail> detailIfStackLives(Stacks stacks, StoredEvent event) {
    return stacks
        .find(List.of(event.stackId()))
        .compose(
            live ->
                live.isEmpty() ? Future.failedFuture(notFound(event.id())) : addNeighbours(event));
  }

  public Future<FoundEvents> find(List<String> ids) {
    Condition wanted =
        Condition.all(
            readScope.visibleEvents(TimeRange.ALL), Condition.oneOf(EventColumns.ID, ids));
    List<String> fields = EventColumns.NEEDED_TO_READ.stream().map(Column::name).toList();
    return esql.search(
            search ->
                search
                    .index(esql.names().events())
                    .query(QueryDsl.of(wanted))
                    .source(source -> source.filter(only -> only.includes(fields)))
                    .size(ids.size()))
        .map(found -> FoundEvents.in(Searches.documentsIn(found)));
  }

  private Future<EventDetail> addNeighbours(StoredEvent event) {
    Future<Optional<String>> later = findNeighbour(event, false);
    return findNeighbour(event, true)
        .compose(
            previous ->
                later.map(
                    next -> new EventDetail(event, previous.orElse(null), next.orElse(null))));
  }

  private Future<Optional<String>> findNeighbour(StoredEvent event, boolean earlier) {
    var here = new ListPosition(event.event().date().toInstant().toEpochMilli(), event.id());
    var keyset =
        new Keyset(EventColumns.DATE.name(), earlier, EventColumns.ID.name(), earlier, here);
    Condition ofStack =
        Condition.all(
            readScope.visibleEvents(TimeRange.ALL),
            Condition.is(EventColumns.STACK, event.stackId()),
            keyset.notBeforeStart(EventColumns.DATE));
    EsqlStatement nearest = keyset.take(new EsqlStatement(esql.names().events(), ofStack), 1);
    return esql.run(nearest.pipe("KEEP %s", keyset.idColumn()))
        .map(rows -> rows.stream().map(row -> row.text(keyset.idColumn())).findFirst());
  }

  private static Problem notFound(String id) {
    return new Problem(Problem.Code.NOT_FOUND, "There is no event %s.".formatted(Text.quoted(id)));
  }
}
