package dev.stackroll.search.query.events;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.collect.Maps;
import dev.stackroll.catalog.stacks.Stacks;
import dev.stackroll.model.Problem;
import dev.stackroll.model.StoredEvent;
import dev.stackroll.model.Text;
import dev.stackroll.model.TimeRange;
import dev.stackroll.model.query.EventDetail;
import dev.stackroll.model.query.LoadedRows;
import dev.stackroll.model.query.Page;
import dev.stackroll.search.client.Searches;
import dev.stackroll.search.condition.Condition;
import dev.stackroll.search.condition.EsqlStatement;
import dev.stackroll.search.condition.QueryDsl;
import dev.stackroll.search.query.EsqlRunner;
import dev.stackroll.search.query.ReadMemory;
import dev.stackroll.search.query.paging.Keyset;
import dev.stackroll.search.query.paging.ListPosition;
import dev.stackroll.search.query.selection.ReadScope;
import dev.stackroll.search.schema.Column;
import dev.stackroll.search.schema.EventColumns;
import io.vertx.core.Future;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;

/** Reads events by id, within the read's share of the memory. */
public record EventLookup(EsqlRunner esql, ReadScope readScope, ReadMemory.Share memory) {
  /** No stored event is larger. */
  private static final long MAX_EVENT_BYTES = 256 << 10;

  /** At the largest size of an event, one fetch is 25 MB. */
  private static final int EVENTS_PER_FETCH = 100;

  /** Fails with {@code NOT_FOUND} if the event is out of scope or its stack is deleted. */
  public Future<EventDetail> findDetail(Stacks stacks, EventDetail.Query query) {
    String id = query.eventId();
    return loadPage(List.of(id))
        .map(loaded -> loaded.rows().stream().findFirst().orElseThrow(() -> notFound(id)))
        .compose(event -> detailIfStackLives(stacks, event));
  }

  private Future<EventDetail> detailIfStackLives(Stacks stacks, StoredEvent event) {
    return stacks
        .find(List.of(event.stackId()))
        .compose(
            live ->
                live.isEmpty() ? Future.failedFuture(notFound(event.id())) : addNeighbours(event));
  }

  /** Gives a small part of each event that exists, by id. Only one event is parsed at a time. */
  public <T> Future<Map<String, T>> loadParts(List<String> ids, Function<StoredEvent, T> part) {
    return memory
        .reserve(ids.size() * MAX_EVENT_BYTES)
        .compose(reserved -> fetch(ids))
        .map(documents -> Maps.transformValues(documents, EventColumns::read))
        .map(events -> Map.copyOf(Maps.transformValues(events, part::apply)));
  }

  Future<LoadedRows<StoredEvent>> loadPage(List<String> ids) {
    return memory
        .reserve(Math.min(ids.size(), EVENTS_PER_FETCH) * MAX_EVENT_BYTES)
        .compose(reserved -> loadMore(ids, new LoadedRows<>(List.of(), 0, 0)))
        .map(
            loaded -> {
              memory.keepOnly(loaded.bytes());
              // The events are parsed last, since they then take several times the room.
              List<StoredEvent> events = loaded.rows().stream().map(EventColumns::read).toList();
              return new LoadedRows<>(events, loaded.idsCovered(), loaded.bytes());
            });
  }

  private Future<LoadedRows<JsonNode>> loadMore(List<String> ids, LoadedRows<JsonNode> loaded) {
    int start = loaded.idsCovered();
    if (start == ids.size() || loaded.bytes() >= Page.MAX_BYTES) {
      return Future.succeededFuture(loaded);
    }
    List<String> next = ids.subList(start, Math.min(start + EVENTS_PER_FETCH, ids.size()));
    return fetch(next).compose(found -> loadMore(ids, addWhileRoom(loaded, next, found)));
  }

  private static LoadedRows<JsonNode> addWhileRoom(
      LoadedRows<JsonNode> loaded, List<String> ids, Map<String, JsonNode> found) {
    List<JsonNode> documents = new ArrayList<>(loaded.rows());
    long bytes = loaded.bytes();
    int covered = 0;
    while (covered < ids.size() && bytes < Page.MAX_BYTES) {
      JsonNode document = found.get(ids.get(covered++));
      if (document != null) {
        documents.add(document);
        bytes += payloadBytes(document);
      }
    }
    return new LoadedRows<>(documents, loaded.idsCovered() + covered, bytes);
  }

  private static long payloadBytes(JsonNode document) {
    return document.required(EventColumns.PAYLOAD.name()).asText().getBytes(UTF_8).length;
  }

  /** Gives the documents that exist, by id. */
  private Future<Map<String, JsonNode>> fetch(List<String> ids) {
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
        .map(Searches::documentsIn)
        .map(found -> Maps.uniqueIndex(found, each -> each.path(EventColumns.ID.name()).asText()));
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
