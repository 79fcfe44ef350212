package dev.stackroll.search;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.stackroll.model.Event;
import dev.stackroll.model.Json;
import dev.stackroll.model.StoredEvent;
import dev.stackroll.search.condition.Condition;
import dev.stackroll.search.condition.QueryDsl;
import dev.stackroll.search.hits.HitDocument;
import dev.stackroll.search.schema.Column;
import dev.stackroll.search.schema.EventColumns;
import io.vertx.core.Future;
import io.vertx.core.http.HttpMethod;
import java.util.List;

/** Changes indexed events with a stack, without bringing back one that was deleted meanwhile. */
public record EventEdits(Elasticsearch elasticsearch) {
  private static final int CONFLICT = 409;

  /** An event as a search found it. */
  public record Found(StoredEvent stored, JsonNode document) {}

  /** For each of the column's values, the latest event that has it and meets the condition. */
  public Future<List<Found>> newestBy(Column column, List<?> values, Condition condition) {
    ObjectNode search = Json.object().put("size", values.size()).put("seq_no_primary_term", true);
    search.set("query", QueryDsl.of(Condition.all(condition, Condition.oneOf(column, values))));
    search.putObject("collapse").put("field", column.name());
    search.putArray("sort").addObject().put(EventColumns.DATE.name(), "desc");
    return elasticsearch
        .call(
            HttpMethod.POST,
            "/" + elasticsearch.names().events() + "/_search?allow_partial_search_results=false",
            search)
        .map(Reply::fromAllShards)
        .map(
            result ->
                result
                    .at("/hits/hits")
                    .valueStream()
                    .map(hit -> new Found(EventColumns.read(hit.required("_source")), hit))
                    .toList());
  }

  /** False if the event has changed or gone since it was found. */
  public Future<Boolean> replace(Found found, Event edited) {
    StoredEvent old = found.stored();
    JsonNode hit = found.document();
    byte[] document =
        EventColumns.TABLE.document(
            new StoredEvent(
                old.id(), old.projectId(), old.stackId(), old.arrival(), old.first(), edited),
            json -> HitDocument.writeHit(HitDocument.read(hit.required("_source")), json));
    String path =
        "/%s/_doc/%s?if_seq_no=%s&if_primary_term=%s"
            .formatted(
                hit.required("_index").asText(),
                old.id(),
                hit.required("_seq_no"),
                hit.required("_primary_term"));
    return elasticsearch
        .send(HttpMethod.PUT, path, Json.read(document))
        .map(reply -> reply.status() != CONFLICT && reply.successBody().has("result"));
  }
}
