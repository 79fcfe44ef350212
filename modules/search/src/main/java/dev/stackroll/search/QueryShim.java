package dev.stackroll.search;

import co.elastic.clients.elasticsearch._types.FieldValue;
import co.elastic.clients.elasticsearch._types.query_dsl.Query;
import co.elastic.clients.elasticsearch.esql.QueryRequest;
import com.fasterxml.jackson.databind.JsonNode;
import dev.stackroll.search.condition.Condition;
import dev.stackroll.search.condition.QueryDsl;
import dev.stackroll.search.condition.Statement;

// SHIM: QueryDsl.of should give a Query, and Statement.toRequest a QueryRequest.
public final class QueryShim {
  private QueryShim() {}

  public static Query of(Condition condition) {
    return typed(QueryDsl.of(condition));
  }

  public static QueryRequest requestOf(Statement statement) {
    JsonNode json = statement.toRequest();
    return new QueryRequest.Builder()
        .query(json.get("query").asText())
        .params(json.get("params").valueStream().map(each -> FieldValue.of(each)).toList())
        .filter(typed(json.get("filter")))
        .allowPartialResults(false)
        .build();
  }

  private static Query typed(JsonNode json) {
    String kind = json.fieldNames().next();
    return Query.of(query -> query._custom(kind, json.get(kind)));
  }
}
