package dev.stackroll.search;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.stackroll.model.Json;
import dev.stackroll.search.condition.Condition;
import dev.stackroll.search.condition.QueryDsl;
import io.vertx.core.Future;
import io.vertx.core.http.HttpMethod;
import java.util.List;

/** Deletes by search and bulk, since the private node has no {@code _delete_by_query}. */
public final class Deletions {
  /** A document that is to go. */
  public record Found(String index, String id) {}

  /** Small enough that a status change, which waits for a step of the copier, stays quick. */
  public static final int BATCH = 5_000;

  private final Elasticsearch elasticsearch;

  public Deletions(Elasticsearch elasticsearch) {
    this.elasticsearch = elasticsearch;
  }

  /** Up to a batch of the documents that met the condition at the last refresh. */
  public Future<List<Found>> find(String indices, Condition condition) {
    ObjectNode search = Json.object().put("size", BATCH).put("_source", false).put("sort", "_doc");
    search.put("track_total_hits", false).set("query", QueryDsl.of(condition));

    return elasticsearch
        .call(
            HttpMethod.POST, "/" + indices + "/_search?allow_partial_search_results=false", search)
        .map(dev.stackroll.search.Reply::fromAllShards)
        .map(result -> result.at("/hits/hits").valueStream().map(Deletions::found).toList());
  }

  /** No search finds them afterwards. */
  public Future<Void> delete(List<Found> documents) {
    List<BulkItem> items =
        documents.stream().map(each -> BulkItem.delete(each.index(), each.id())).toList();
    return elasticsearch.bulkOrFail(items, "&refresh=true");
  }

  private static Found found(JsonNode hit) {
    return new Found(hit.required("_index").asText(), hit.required("_id").asText());
  }
}
