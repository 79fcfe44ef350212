package dev.stackroll.search.documents;

import static java.net.HttpURLConnection.HTTP_CONFLICT;
import static java.util.Objects.requireNonNull;

import co.elastic.clients.elasticsearch._types.SortOrder;
import co.elastic.clients.elasticsearch.core.IndexRequest;
import co.elastic.clients.elasticsearch.core.search.Hit;
import com.fasterxml.jackson.databind.JsonNode;
import dev.stackroll.model.Event;
import dev.stackroll.model.Json;
import dev.stackroll.model.StoredEvent;
import dev.stackroll.search.client.Elasticsearch;
import dev.stackroll.search.client.ErrorReply;
import dev.stackroll.search.condition.Condition;
import dev.stackroll.search.condition.QueryDsl;
import dev.stackroll.search.format.IndexFormat;
import dev.stackroll.search.hits.HitDocument;
import dev.stackroll.search.schema.Column;
import dev.stackroll.search.schema.EventColumns;
import io.vertx.core.Future;
import java.util.List;

/** Changes indexed events with a stack, without bringing back one that was deleted meanwhile. */
public record EventEditor(Elasticsearch elasticsearch) {
  /** An event as a search found it. */
  public record FoundEvent(StoredEvent stored, Hit<JsonNode> searchHit) {
    private static FoundEvent of(Hit<JsonNode> hit) {
      return new FoundEvent(EventColumns.read(requireNonNull(hit.source())), hit);
    }
  }

  /** Finds, for each of the values, the latest event that has it and meets the condition. */
  public Future<List<FoundEvent>> findNewestBy(Column column, List<?> values, Condition condition) {
    return findNewestOfEach(
        column, Condition.all(condition, Condition.oneOf(column, values)), values.size());
  }

  /** Among the events that meet the condition, finds the latest for each value of the column. */
  public Future<List<FoundEvent>> findNewestOfEach(Column column, Condition condition, int limit) {
    String date = EventColumns.DATE.name();
    return elasticsearch
        .search(
            search ->
                search
                    .index(elasticsearch.names().events())
                    .query(QueryDsl.of(condition))
                    .collapse(by -> by.field(column.name()))
                    .sort(sort -> sort.field(by -> by.field(date).order(SortOrder.Desc)))
                    .seqNoPrimaryTerm(true)
                    .size(limit))
        .map(found -> found.hits().hits().stream().map(FoundEvent::of).toList());
  }

  /** Gives false if the event has changed or gone since it was found. */
  public Future<Boolean> replace(FoundEvent foundEvent, Event edited) {
    StoredEvent old = foundEvent.stored();
    Hit<JsonNode> hit = foundEvent.searchHit();
    byte[] document =
        IndexFormat.CURRENT.document(
            HitDocument.read(requireNonNull(hit.source())),
            new StoredEvent(
                old.id(), old.projectId(), old.stackId(), old.arrival(), old.first(), edited));
    IndexRequest<JsonNode> request =
        new IndexRequest.Builder<JsonNode>()
            .index(hit.index())
            .id(old.id())
            .ifSeqNo(hit.seqNo())
            .ifPrimaryTerm(hit.primaryTerm())
            .document(Json.read(document))
            .build();
    return ErrorReply.succeededUnless(
        elasticsearch.call(client -> client.index(request)),
        failure -> ErrorReply.hasStatus(failure, HTTP_CONFLICT));
  }
}
