package dev.stackroll.search.setup;

import static dev.stackroll.search.client.Elasticsearch.MAPPER;

import co.elastic.clients.elasticsearch._types.mapping.TypeMapping;
import co.elastic.clients.elasticsearch.cluster.HealthResponse;
import co.elastic.clients.elasticsearch.core.BulkResponse;
import co.elastic.clients.elasticsearch.core.SearchRequest;
import co.elastic.clients.elasticsearch.core.SearchResponse;
import co.elastic.clients.elasticsearch.core.bulk.BulkResponseItem;
import co.elastic.clients.elasticsearch.indices.IndexSettings;
import co.elastic.clients.elasticsearch.indices.IndexState;
import co.elastic.clients.elasticsearch.indices.stats.IndexStats;
import co.elastic.clients.json.JsonpDeserializer;
import co.elastic.clients.json.JsonpUtils;
import com.fasterxml.jackson.databind.JsonNode;
import dev.stackroll.search.condition.Condition;
import dev.stackroll.search.condition.QueryDsl;
import dev.stackroll.search.format.IndexFormat;
import dev.stackroll.search.schema.EventColumns;
import java.io.StringReader;
import java.util.List;

/** Loads most of the client's classes, which would otherwise stall an event loop's first call. */
public final class ClientWarmUp {
  private static final String SEARCH_REPLY =
      """
      {"took":0,"timed_out":false,"_shards":{"total":1,"successful":1,"failed":0},
       "hits":{"total":{"value":1,"relation":"eq"},"hits":[{"_index":"","_source":{},"sort":[0]}]},
       "aggregations":{"filter#a":{"doc_count":0},"min#b":{"value":0},"max#c":{"value":0}}}
      """;

  private ClientWarmUp() {}

  /** The first call blocks while the classes load. It sends no request. */
  public static void run() {
    JsonpUtils.toJsonString(IndexFormat.CURRENT.eventMapping(), MAPPER);
    JsonpUtils.toJsonString(
        SearchRequest.of(search -> search.query(QueryDsl.of(Condition.is(EventColumns.ID, "")))),
        MAPPER);
    SearchResponse.createSearchResponseDeserializer(JsonpDeserializer.of(JsonNode.class))
        .deserialize(MAPPER.jsonProvider().createParser(new StringReader(SEARCH_REPLY)), MAPPER);
    // A deserializer builds itself when it is first asked anything.
    List.of(
            HealthResponse._DESERIALIZER,
            IndexState._DESERIALIZER,
            IndexSettings._DESERIALIZER,
            TypeMapping._DESERIALIZER,
            IndexStats._DESERIALIZER,
            BulkResponse._DESERIALIZER,
            BulkResponseItem._DESERIALIZER)
        .forEach(JsonpDeserializer::acceptedEvents);
  }
}
