package dev.stackroll.bench.ranking;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.stackroll.catalog.Stacks;
import dev.stackroll.model.Json;
import dev.stackroll.model.Stack;
import dev.stackroll.search.Elasticsearch;
import dev.stackroll.search.condition.Condition;
import dev.stackroll.search.condition.QueryDsl;
import dev.stackroll.search.schema.EventColumns;
import dev.stackroll.search.schema.StackColumns;
import io.vertx.core.Future;
import io.vertx.core.http.HttpMethod;
import java.util.List;

/**
 * The plan without a join, by {@code -total}: fetch the ids of the matching stacks, aggregate their
 * events up to the end of the page, and fetch the page's stacks. It stops working at 10,000 stacks.
 */
record TermsBaseline(Elasticsearch elasticsearch, Stacks stacks, long projectId) {
  static final int MAX_STACKS = 10_000;

  // Doc values spare it the stored fields, and breadth first computes the other figures only for
  // the buckets that are kept.
  private static final String IDS =
      """
      {"size":%d,"sort":["_doc"],"track_total_hits":false,"stored_fields":"_none_","docvalue_fields":["stack_id"]}
      """;
  private static final String RANKING =
      """
      {"size":0,"track_total_hits":false,"aggs":{"stacks":{
        "terms":{"field":"stack_id","size":%1$d,"shard_size":%1$d,"collect_mode":"breadth_first",
                 "order":[{"total":"desc"},{"_key":"asc"}]},
        "aggs":{"total":{"sum":{"field":"count"}},"users":{"cardinality":{"field":"user_hash"}},
                "first":{"min":{"field":"date"}},"last":{"max":{"field":"date"}}}}}}
      """;

  Future<List<Stack>> page(int skip, int limit) {
    return matchingIds()
        .compose(ids -> rank(ids, skip + limit + 1))
        .compose(ranked -> stacks.find(ranked.subList(skip, skip + limit)));
  }

  private Future<List<String>> matchingIds() {
    Condition live =
        Condition.all(
            Condition.is(StackColumns.PROJECT, Long.toString(projectId)),
            Condition.is(StackColumns.LIVE, true));
    return search(elasticsearch.names().stacks(), IDS.formatted(MAX_STACKS), live)
        .map(
            found ->
                found
                    .at("/hits/hits")
                    .valueStream()
                    .map(hit -> hit.path("fields").path("stack_id").path(0).asText())
                    .toList());
  }

  private Future<List<String>> rank(List<String> ids, int size) {
    Condition events =
        Condition.all(
            JoinFirstBaseline.inRange(projectId), Condition.oneOf(EventColumns.STACK, ids));
    return search(elasticsearch.names().events(), RANKING.formatted(size), events)
        .map(
            found ->
                found
                    .at("/aggregations/stacks/buckets")
                    .valueStream()
                    .map(bucket -> bucket.path("key").asText())
                    .toList());
  }

  private Future<JsonNode> search(String index, String request, Condition condition) {
    ObjectNode body = ((ObjectNode) Json.read(request)).set("query", QueryDsl.of(condition));
    return elasticsearch.call(HttpMethod.POST, "/" + index + "/_search?request_cache=false", body);
  }
}
