package dev.stackroll.bench.faults;

import com.fasterxml.jackson.databind.JsonNode;
import dev.stackroll.bench.faults.FigureName.Kind;
import dev.stackroll.model.Json;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.util.HashMap;
import java.util.Map;

/** Reads every figure from the API, and from the engine the two that the API hides. */
final class StackCountReader {
  private static final String LOOKUP_QUERY =
      """
      FROM %s-stacks | WHERE stack_live
      | KEEP stack_id, stack_total, stack_first, stack_last | LIMIT 1000
      """;

  /** Each flush purges up to 5,000 events of deleted stacks. */
  private static final int PURGING_FLUSHES = 10;

  private final RetryingClient api;
  private final RetryingClient engine;
  private final String indexPrefix;
  private final Map<String, String> titlesById = new HashMap<>();
  private final Map<FigureName, TotalWithDates> figures = new HashMap<>();

  private StackCountReader(RetryingClient api, RetryingClient engine, String indexPrefix) {
    this.indexPrefix = indexPrefix;
    this.api = api;
    this.engine = engine;
  }

  /** Call when no more events are being posted. */
  static Map<FigureName, TotalWithDates> take(
      RetryingClient api, RetryingClient engine, String indexPrefix) throws Exception {
    var stackCountReader = new StackCountReader(api, engine, indexPrefix);
    api.post("/flush", "");
    stackCountReader.readStacks();
    stackCountReader.readRanking();
    stackCountReader.readLookupIndex();
    stackCountReader.readDocuments();
    return stackCountReader.figures;
  }

  private void readStacks() throws Exception {
    for (JsonNode stack : api.get("/stacks?limit=1000")) {
      String title = stack.required("title").asText();
      String id = stack.required("id").asText();
      titlesById.put(id, title);
      note(new FigureName(Kind.STACK, title), tally(stack, "total_occurrences"));
      readBuckets(Kind.HOUR, title, "/stacks/" + id + "/occurrences?interval=hour");
      readBuckets(Kind.DAY, title, "/stacks/" + id + "/occurrences?interval=day");
      String events =
          api.succeed("GET", "/stacks/" + id + "/events?limit=1&include=total", "", Map.of())
              .headers()
              .firstValue("X-Result-Count")
              .orElseThrow();
      note(new FigureName(Kind.EVENTS, title), TotalWithDates.undated(Long.parseLong(events)));
    }
  }

  private void readBuckets(Kind kind, String title, String path) throws Exception {
    for (JsonNode bucket : api.get(path)) {
      note(
          new FigureName(kind, title + " " + instant(bucket.required("date"))),
          tally(bucket, "total"));
    }
  }

  private void readRanking() throws Exception {
    for (JsonNode row : api.get("/stack-rollups?limit=1000")) {
      note(new FigureName(Kind.RANKED, row.required("title").asText()), tally(row, "total"));
    }
    JsonNode stats = api.get("/stack-rollups/stats");
    note(FigureName.TOTAL_EVENTS, TotalWithDates.undated(stats.required("total_events").asLong()));
    note(FigureName.TOTAL_STACKS, TotalWithDates.undated(stats.required("total_stacks").asLong()));
    for (JsonNode bucket : stats.required("buckets")) {
      note(FigureName.CHARTED_EVENTS, TotalWithDates.undated(bucket.required("events").asLong()));
    }
  }

  private void readLookupIndex() throws Exception {
    String query = Json.object().put("query", LOOKUP_QUERY.formatted(indexPrefix)).toString();
    for (JsonNode row : engine.post("/_query", query).required("values")) {
      String id = row.get(0).asText();
      note(
          new FigureName(Kind.LOOKUP, titlesById.getOrDefault(id, id)),
          new TotalWithDates(row.get(1).asLong(), instant(row.get(2)), instant(row.get(3))));
    }
  }

  private void readDocuments() throws Exception {
    for (int i = 0; i < PURGING_FLUSHES; i++) {
      api.post("/flush", "");
    }
    // The markers that stand in for the events of deleted stacks have no project.
    String count = "/" + indexPrefix + "-events/_count?q=project_id:*";
    long documents = engine.get(count).required("count").asLong();
    note(FigureName.DOCUMENTS, TotalWithDates.undated(documents));
  }

  /** A row that shows twice counts twice. */
  private void note(FigureName figure, TotalWithDates tally) {
    figures.merge(figure, tally, TotalWithDates::plus);
  }

  private static TotalWithDates tally(JsonNode row, String total) {
    return new TotalWithDates(
        row.required(total).asLong(),
        instant(row.required("first_occurrence")),
        instant(row.required("last_occurrence")));
  }

  private static Instant instant(JsonNode text) {
    return OffsetDateTime.parse(text.asText()).toInstant();
  }
}
