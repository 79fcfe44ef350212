package dev.stackroll.bench.faults;

import com.fasterxml.jackson.databind.JsonNode;
import dev.stackroll.bench.faults.Figures.Kind;
import dev.stackroll.bench.faults.Figures.Total;
import dev.stackroll.model.Json;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.util.HashMap;
import java.util.Map;

/** Reads every figure from the API, and from Elasticsearch the two that the API hides. */
record StackCountReader(
    RetryingClient api, RetryingClient elasticsearch, String indexPrefix, Figures figures) {
  private static final String LOOKUP_QUERY =
      """
      FROM %s-stacks | WHERE stack_live
      | KEEP stack_id, stack_total, stack_first, stack_last | LIMIT 1000
      """;

  /** Each flush purges up to 5,000 events of deleted stacks. */
  private static final int PURGING_FLUSHES = 10;

  /** Adds to the figures. No more events may be posted meanwhile. */
  void readAll() throws Exception {
    api.post("/flush", "");
    Map<String, String> titlesById = readStacks();
    readRanking();
    readLookupIndex(titlesById);
    readDocuments();
  }

  private Map<String, String> readStacks() throws Exception {
    Map<String, String> titlesById = new HashMap<>();
    for (JsonNode stack : api.get("/stacks?limit=1000")) {
      String title = stack.required("title").asText();
      String id = stack.required("id").asText();
      titlesById.put(id, title);
      figures.add(Kind.STACK, title, totalOf(stack, "total_occurrences"));
      readBuckets(Kind.HOUR, title, "/stacks/" + id + "/occurrences?interval=hour");
      readBuckets(Kind.DAY, title, "/stacks/" + id + "/occurrences?interval=day");
      String events =
          api.succeed("GET", "/stacks/" + id + "/events?limit=1&include=total", "", Map.of())
              .headers()
              .firstValue("X-Result-Count")
              .orElseThrow();
      figures.add(Kind.EVENTS, title, Long.parseLong(events));
    }
    return titlesById;
  }

  private void readBuckets(Kind kind, String title, String path) throws Exception {
    for (JsonNode bucket : api.get(path)) {
      figures.add(kind, title + " " + instant(bucket.required("date")), totalOf(bucket, "total"));
    }
  }

  private void readRanking() throws Exception {
    for (JsonNode row : api.get("/stack-rollups?limit=1000")) {
      figures.add(Kind.RANKED, row.required("title").asText(), totalOf(row, "total"));
    }
    JsonNode stats = api.get("/stack-rollups/stats");
    figures.add(Kind.STATS, "total_events", stats.required("total_events").asLong());
    figures.add(Kind.STATS, "total_stacks", stats.required("total_stacks").asLong());
    for (JsonNode bucket : stats.required("buckets")) {
      figures.add(Kind.STATS, "the sum of the buckets", bucket.required("events").asLong());
    }
  }

  private void readLookupIndex(Map<String, String> titlesById) throws Exception {
    String query = Json.object().put("query", LOOKUP_QUERY.formatted(indexPrefix)).toString();
    for (JsonNode row : elasticsearch.post("/_query", query).required("values")) {
      String id = row.get(0).asText();
      var total = new Total(row.get(1).asLong(), instant(row.get(2)), instant(row.get(3)));
      figures.add(Kind.LOOKUP, titlesById.getOrDefault(id, id), total);
    }
  }

  private void readDocuments() throws Exception {
    for (int i = 0; i < PURGING_FLUSHES; i++) {
      api.post("/flush", "");
    }
    // The markers that stand in for the events of deleted stacks have no project.
    String count = "/" + indexPrefix + "-events/_count?q=project_id:*";
    figures.add(Kind.DOCUMENTS, "all", elasticsearch.get(count).required("count").asLong());
  }

  private static Total totalOf(JsonNode row, String total) {
    return new Total(
        row.required(total).asLong(),
        instant(row.required("first_occurrence")),
        instant(row.required("last_occurrence")));
  }

  private static Instant instant(JsonNode text) {
    return OffsetDateTime.parse(text.asText()).toInstant();
  }
}
