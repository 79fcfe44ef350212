package dev.stackroll.search;

import static io.vertx.core.http.HttpMethod.POST;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.stackroll.catalog.StackChanges;
import dev.stackroll.model.Json;
import dev.stackroll.model.Stack;
import dev.stackroll.search.schema.EventColumns;
import io.vertx.core.Future;
import java.util.List;

/** Removes the events of deleted stacks, which the join hides until then. */
final class EventPurge {
  private static final int STACKS_A_STEP = 1_000;

  /** Small enough that a status change, which waits for a step, stays quick. */
  private static final int EVENTS_A_STEP = 5_000;

  private final Elasticsearch elasticsearch;
  private final StackChanges changes;
  private final String events;

  EventPurge(Elasticsearch elasticsearch, StackChanges changes) {
    this.elasticsearch = elasticsearch;
    this.changes = changes;
    events = elasticsearch.names().events();
  }

  /** Does a bounded part of what is due. */
  Future<Void> step() {
    return changes
        .purgeDue(STACKS_A_STEP)
        .compose(stacks -> stacks.isEmpty() ? Future.succeededFuture() : purge(stacks));
  }

  // An event indexed after the refresh raises its stack's version, which keeps the purge due.
  private Future<Void> purge(List<Stack> stacks) {
    return elasticsearch
        .refresh(events)
        .compose(refreshed -> deletions(stacks))
        .compose(
            deletions ->
                elasticsearch
                    .bulkOrFail(deletions, "&refresh=true")
                    .map(deletions.size() < EVENTS_A_STEP ? stacks : List.<Stack>of()))
        .compose(changes::markPurged);
  }

  private Future<List<BulkItem>> deletions(List<Stack> stacks) {
    ObjectNode search = Json.object().put("size", EVENTS_A_STEP).put("_source", false);
    search.put("sort", "_doc");
    ArrayNode ids = search.withObject("/query/terms").putArray(EventColumns.STACK.name());
    stacks.forEach(stack -> ids.add(stack.id()));
    return elasticsearch
        .call(POST, "/" + events + "/_search?allow_partial_search_results=false", search)
        .map(Reply::fromAllShards)
        .map(found -> found.at("/hits/hits").valueStream().map(EventPurge::deletion).toList());
  }

  private static BulkItem deletion(JsonNode hit) {
    return BulkItem.delete(hit.required("_index").asText(), hit.required("_id").asText());
  }
}
