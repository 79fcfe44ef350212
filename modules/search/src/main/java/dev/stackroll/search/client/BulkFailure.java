package dev.stackroll.search.client;

import co.elastic.clients.elasticsearch._types.ErrorCause;
import co.elastic.clients.elasticsearch.core.bulk.BulkResponseItem;
import com.fasterxml.jackson.databind.JsonNode;
import dev.stackroll.model.Problem;
import io.vertx.core.Future;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/**
 * An item of a bulk request that Elasticsearch refused.
 *
 * @param index its place in the request
 * @param permanent whether the document itself is at fault, so that no retry can succeed
 */
public record BulkFailure(int index, boolean permanent, String reason) {
  // The status alone cannot tell: a closed index and a full cluster are 400s too, but they end.
  private static final Set<String> FAULTS_OF_THE_DOCUMENT =
      Set.of(
          "document_parsing_exception",
          "mapper_parsing_exception",
          "strict_dynamic_mapping_exception",
          "max_bytes_length_exceeded_exception");

  /** Elasticsearch already holds this version or a later one, which is what the writer wanted. */
  private static final String SUPERSEDED = "version_conflict_engine_exception";

  static List<BulkFailure> allIn(List<BulkResponseItem> items, int sent) {
    if (items.size() != sent) {
      throw new Problem(
          Problem.Code.STORAGE_FAILURE,
          "Elasticsearch answered for %d of %d bulk items.".formatted(items.size(), sent));
    }
    List<BulkFailure> failures = new ArrayList<>();
    for (int i = 0; i < sent; i++) {
      ErrorCause cause = items.get(i).error();
      if (cause != null && !SUPERSEDED.equals(cause.type())) {
        JsonNode error = Elasticsearch.toJson(cause);
        boolean permanent =
            error.findValuesAsText("type").stream().anyMatch(FAULTS_OF_THE_DOCUMENT::contains);
        failures.add(new BulkFailure(i, permanent, ErrorReply.describe(error)));
      }
    }
    return failures;
  }

  public static Future<Void> requireNone(List<BulkFailure> failures) {
    return failures.isEmpty()
        ? Future.succeededFuture()
        : Future.failedFuture(
            new Problem(
                Problem.Code.STORAGE_FAILURE,
                "Elasticsearch refused %d writes, the first with %s"
                    .formatted(failures.size(), failures.get(0).reason())));
  }
}
