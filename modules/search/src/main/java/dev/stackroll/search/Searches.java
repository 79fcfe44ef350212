package dev.stackroll.search;

import static java.util.Objects.requireNonNull;

import co.elastic.clients.elasticsearch._types.FieldValue;
import co.elastic.clients.elasticsearch.core.SearchRequest;
import co.elastic.clients.elasticsearch.core.SearchResponse;
import com.fasterxml.jackson.databind.JsonNode;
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

  public static List<JsonNode> documentsIn(SearchResponse<JsonNode> found) {
    return found.hits().hits().stream().map(hit -> requireNonNull(hit.source())).toList();
  }

  /** The search must have asked to track the total. */
  public static long totalOf(SearchResponse<JsonNode> found) {
    return requireNonNull(found.hits().total()).value();
  }
}
