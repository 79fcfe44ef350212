package dev.stackroll.search.client;

import static java.util.Objects.requireNonNull;

import co.elastic.clients.elasticsearch._types.FieldValue;
import co.elastic.clients.elasticsearch._types.aggregations.Aggregate;
import co.elastic.clients.elasticsearch.core.SearchRequest;
import co.elastic.clients.elasticsearch.core.SearchResponse;
import com.fasterxml.jackson.databind.JsonNode;
import dev.stackroll.search.condition.Condition;
import dev.stackroll.search.condition.QueryDsl;
import dev.stackroll.search.schema.EventColumns;
import java.util.List;

/** The parts that several searches have in common. */
public final class Searches {
  private Searches() {}

  /**
   * Pages through raw events of either kind, oldest first.
   *
   * @param after the date and id of the last event of the page before, or nothing for the first
   */
  public static SearchRequest.Builder byDateAndId(
      SearchRequest.Builder search, List<FieldValue> after) {
    search
        .trackTotalHits(total -> total.enabled(false))
        .sort(sort -> sort.field(by -> by.field(EventColumns.DATE.name())))
        .sort(sort -> sort.field(by -> by.field(EventColumns.ID.name())));
    return after.isEmpty() ? search : search.searchAfter(after);
  }

  /** Counts the documents that meet the condition, for {@link #totalOf}, and fetches none. */
  public static SearchRequest.Builder counting(
      SearchRequest.Builder search, String indices, Condition condition) {
    return search
        .index(indices)
        .query(QueryDsl.of(condition))
        .size(0)
        .trackTotalHits(total -> total.enabled(true));
  }

  public static Aggregate aggregateOf(SearchResponse<JsonNode> found, String name) {
    return requireNonNull(found.aggregations().get(name));
  }

  public static List<JsonNode> documentsIn(SearchResponse<JsonNode> found) {
    return found.hits().hits().stream().map(hit -> requireNonNull(hit.source())).toList();
  }

  public static long totalOf(SearchResponse<JsonNode> found) {
    return requireNonNull(found.hits().total()).value();
  }
}
