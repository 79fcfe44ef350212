package dev.stackroll.search;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.stackroll.model.Json;
import dev.stackroll.search.condition.Condition;
import dev.stackroll.search.condition.QueryDsl;
import dev.stackroll.search.schema.Column;
import io.vertx.core.Future;
import io.vertx.core.http.HttpMethod;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Asks what some events with a stack hold, without reading any of them. */
public record EventProbes(Elasticsearch elasticsearch) {
  private static final String AGGREGATION = "probe";
  private static final int PAGE = 1_000;

  /** The column's next values in order, as it holds them. An empty page is the last. */
  public Future<List<String>> values(Column column, Condition events, @Nullable String after) {
    ObjectNode aggregation = Json.object();
    ObjectNode composite = aggregation.putObject("composite").put("size", PAGE);
    composite
        .putArray("sources")
        .addObject()
        .withObject("/value/terms")
        .put("field", column.name());
    if (after != null) {
      composite.putObject("after").put("value", after);
    }
    return buckets(events, aggregation)
        .map(all -> all.valueStream().map(each -> each.requiredAt("/key/value").asText()).toList());
  }

  /** The names of the tests that at least one of the events passes. */
  public Future<Set<String>> passed(Map<String, Condition> tests, Condition events) {
    if (tests.isEmpty()) {
      return Future.succeededFuture(Set.of());
    }
    ObjectNode aggregation = Json.object();
    ObjectNode filters = aggregation.withObject("/filters/filters");
    tests.forEach((name, test) -> filters.set(name, QueryDsl.of(test)));
    return buckets(events, aggregation)
        .map(
            all ->
                all.propertyStream()
                    .filter(each -> each.getValue().required("doc_count").asLong() > 0)
                    .map(Map.Entry::getKey)
                    .collect(Collectors.toSet()));
  }

  private Future<JsonNode> buckets(Condition events, ObjectNode aggregation) {
    ObjectNode search = Json.object().put("size", 0).put("track_total_hits", false);
    search.set("query", QueryDsl.of(events));
    search.putObject("aggs").set(AGGREGATION, aggregation);
    String path =
        "/" + elasticsearch.names().events() + "/_search?allow_partial_search_results=false";
    return elasticsearch
        .call(HttpMethod.POST, path, search)
        .map(
            result ->
                Reply.fromAllShards(result)
                    .requiredAt("/aggregations/" + AGGREGATION + "/buckets"));
  }
}
