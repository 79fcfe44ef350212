package dev.stackroll.search.documents;

import static java.util.Objects.requireNonNull;

import co.elastic.clients.elasticsearch._types.aggregations.Aggregate;
import co.elastic.clients.elasticsearch._types.aggregations.Aggregation;
import co.elastic.clients.elasticsearch._types.aggregations.CompositeAggregation;
import co.elastic.clients.elasticsearch._types.aggregations.CompositeAggregationSource;
import co.elastic.clients.elasticsearch._types.query_dsl.Query;
import com.google.common.collect.Maps;
import dev.stackroll.search.client.Elasticsearch;
import dev.stackroll.search.client.Searches;
import dev.stackroll.search.condition.Condition;
import dev.stackroll.search.condition.QueryDsl;
import dev.stackroll.search.schema.Column;
import io.vertx.core.Future;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Asks what a set of events with a stack holds, without fetching any of them. */
public record EventAggregations(Elasticsearch elasticsearch) {
  private static final String NAME = "answer";
  private static final int PAGE_SIZE = 1_000;

  /** Gives a text column's next values in order, as it holds them. An empty page is the last. */
  public Future<List<String>> distinctValues(
      Column column, Condition events, @Nullable String after) {
    var source = CompositeAggregationSource.of(by -> by.terms(of -> of.field(column.name())));
    var page = new CompositeAggregation.Builder().size(PAGE_SIZE);
    page.sources(List.of(Map.of(NAME, source)));
    if (after != null) {
      page.after(NAME, after);
    }
    return aggregate(events, Aggregation.of(kind -> kind.composite(page.build())))
        .map(
            answer ->
                answer.composite().buckets().array().stream()
                    .map(bucket -> requireNonNull(bucket.key().get(NAME)).stringValue())
                    .toList());
  }

  /** Gives the names of the conditions that at least one of the events meets. */
  public Future<Set<String>> conditionsMet(Map<String, Condition> conditions, Condition events) {
    if (conditions.isEmpty()) {
      return Future.succeededFuture(Set.of());
    }
    Map<String, Query> queries = Maps.transformValues(conditions, QueryDsl::of);
    return aggregate(
            events, Aggregation.of(kind -> kind.filters(of -> of.filters(by -> by.keyed(queries)))))
        .map(answer -> answer.filters().buckets().keyed())
        .map(buckets -> Maps.filterValues(buckets, bucket -> bucket.docCount() > 0).keySet());
  }

  private Future<Aggregate> aggregate(Condition events, Aggregation aggregation) {
    return elasticsearch
        .search(
            search ->
                search
                    .index(elasticsearch.names().events())
                    .query(QueryDsl.of(events))
                    .aggregations(NAME, aggregation)
                    .trackTotalHits(total -> total.enabled(false))
                    .size(0))
        .map(found -> Searches.aggregateOf(found, NAME));
  }
}
