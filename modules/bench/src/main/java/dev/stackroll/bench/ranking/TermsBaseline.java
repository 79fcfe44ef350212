package dev.stackroll.bench.ranking;

import static java.util.Objects.requireNonNull;

import co.elastic.clients.elasticsearch._types.SortOrder;
import co.elastic.clients.elasticsearch._types.aggregations.Aggregation;
import co.elastic.clients.elasticsearch._types.aggregations.TermsAggregationCollectMode;
import co.elastic.clients.elasticsearch.core.SearchRequest;
import co.elastic.clients.util.NamedValue;
import dev.stackroll.catalog.stacks.Stacks;
import dev.stackroll.model.Stack;
import dev.stackroll.search.client.Elasticsearch;
import dev.stackroll.search.client.Searches;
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
    // Doc values spare it the stored fields.
    return elasticsearch
        .search(
            search ->
                uncached(search, elasticsearch.names().stacks(), live)
                    .size(MAX_STACKS)
                    .sort(sort -> sort.doc(inIndexOrder -> inIndexOrder))
                    .storedFields("_none_")
                    .docvalueFields(field -> field.field(STACK_ID)))
        .map(
            found ->
                found.hits().hits().stream()
                    .map(hit -> requireNonNull(hit.fields().get(STACK_ID)).to(String[].class)[0])
                    .toList());
  }

  private Future<List<String>> rank(List<String> ids, int size) {
    Condition events =
        Condition.all(
            JoinFirstBaseline.inRange(projectId), Condition.oneOf(EventColumns.STACK, ids));
    return elasticsearch
        .search(
            search ->
                uncached(search, elasticsearch.names().events(), events)
                    .size(0)
                    .aggregations("stacks", ranking(size)))
        .map(found -> Searches.aggregateOf(found, "stacks").sterms().buckets().array())
        .map(buckets -> buckets.stream().map(bucket -> bucket.key().stringValue()).toList());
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

  private static SearchRequest.Builder uncached(
      SearchRequest.Builder search, String index, Condition condition) {
    return search
        .index(index)
        .query(QueryDsl.of(condition))
        .requestCache(false)
        .trackTotalHits(total -> total.enabled(false));
  }
}
