package dev.stackroll.bench.ranking;

import co.elastic.clients.elasticsearch._types.ErrorResponse;
import co.elastic.clients.elasticsearch._types.SortOrder;
import co.elastic.clients.elasticsearch._types.aggregations.Aggregation;
import co.elastic.clients.elasticsearch._types.aggregations.TermsAggregationCollectMode;
import co.elastic.clients.elasticsearch.core.SearchRequest;
import co.elastic.clients.json.JsonpDeserializer;
import co.elastic.clients.transport.Endpoint;
import co.elastic.clients.util.NamedValue;
import com.fasterxml.jackson.databind.JsonNode;
import dev.stackroll.catalog.stacks.Stacks;
import dev.stackroll.model.Stack;
import dev.stackroll.search.client.Elasticsearch;
import dev.stackroll.search.condition.Condition;
import dev.stackroll.search.condition.QueryDsl;
import dev.stackroll.search.schema.EventColumns;
import dev.stackroll.search.schema.StackColumns;
import io.vertx.core.Future;
import java.util.List;

/**
 * The plan without a join, by {@code -total}: fetch the ids of the matching stacks, aggregate their
 * events up to the end of the page, and fetch the page's stacks. It stops working at 10,000 stacks.
 */
record TermsBaseline(Elasticsearch elasticsearch, Stacks stacks, long projectId) {
  static final int MAX_STACKS = 10_000;

  private static final String STACK_ID = "stack_id";

  /** The client's types for thousands of hits would cost the baseline time that it need not pay. */
  private static final Endpoint<SearchRequest, JsonNode, ErrorResponse> SEARCH_AS_JSON =
      SearchRequest._ENDPOINT.withResponseDeserializer(JsonpDeserializer.of(JsonNode.class));

  Future<List<Stack>> page(Condition onStacks, int skip, int limit) {
    return matchingIds(onStacks)
        .compose(ids -> rank(ids, skip + limit + 1))
        .compose(ranked -> stacks.find(ranked.subList(skip, skip + limit)));
  }

  private Future<List<String>> matchingIds(Condition onStacks) {
    Condition matching =
        Condition.all(
            Condition.is(StackColumns.PROJECT, Long.toString(projectId)),
            Condition.is(StackColumns.LIVE, true),
            onStacks);
    // Doc values spare Elasticsearch the stored fields.
    var request =
        new SearchRequest.Builder()
            .size(MAX_STACKS)
            .sort(sort -> sort.doc(inIndexOrder -> inIndexOrder))
            .storedFields("_none_")
            .docvalueFields(field -> field.field(STACK_ID));
    return searchUncached(request, elasticsearch.names().stacks(), matching)
        .map(found -> found.at("/hits/hits").valueStream())
        .map(hits -> hits.map(hit -> hit.path("fields").path(STACK_ID).path(0).asText()).toList());
  }

  private Future<List<String>> rank(List<String> ids, int size) {
    Condition events =
        Condition.all(JoinBaselines.inRange(projectId), Condition.oneOf(EventColumns.STACK, ids));
    var request = new SearchRequest.Builder().size(0).aggregations("stacks", ranking(size));
    // The client has Elasticsearch put an aggregation's type before its name.
    return searchUncached(request, elasticsearch.names().events(), events)
        .map(found -> found.requiredAt("/aggregations/sterms#stacks/buckets").valueStream())
        .map(buckets -> buckets.map(bucket -> bucket.path("key").asText()).toList());
  }

  /** Breadth first computes the other figures only for the buckets that are kept. */
  private static Aggregation ranking(int size) {
    return new Aggregation.Builder()
        .terms(
            terms ->
                terms
                    .field(STACK_ID)
                    .size(size)
                    .shardSize(size)
                    .collectMode(TermsAggregationCollectMode.BreadthFirst)
                    .order(
                        List.of(
                            NamedValue.of("total", SortOrder.Desc),
                            NamedValue.of("_key", SortOrder.Asc))))
        .aggregations("total", figure -> figure.sum(of -> of.field("count")))
        .aggregations("users", figure -> figure.cardinality(of -> of.field("user_hash")))
        .aggregations("first", figure -> figure.min(of -> of.field("date")))
        .aggregations("last", figure -> figure.max(of -> of.field("date")))
        .build();
  }

  private Future<JsonNode> searchUncached(
      SearchRequest.Builder search, String index, Condition condition) {
    search.index(index).query(QueryDsl.of(condition)).requestCache(false);
    SearchRequest request = search.trackTotalHits(total -> total.enabled(false)).build();
    return elasticsearch.call(
        client ->
            client
                ._transport()
                .performRequestAsync(request, SEARCH_AS_JSON, client._transportOptions()));
  }
}
