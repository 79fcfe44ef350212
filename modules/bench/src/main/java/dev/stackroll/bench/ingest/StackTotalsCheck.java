package dev.stackroll.bench.ingest;

import static com.google.common.base.Preconditions.checkState;

import co.elastic.clients.elasticsearch._types.aggregations.Aggregation;
import co.elastic.clients.elasticsearch._types.aggregations.StringTermsBucket;
import co.elastic.clients.elasticsearch._types.query_dsl.Query;
import co.elastic.clients.elasticsearch.core.SearchResponse;
import com.fasterxml.jackson.databind.JsonNode;
import dev.stackroll.bench.ingest.MeasuredServer.Project;
import dev.stackroll.postgres.Database;
import dev.stackroll.search.client.Elasticsearch;
import dev.stackroll.search.client.Searches;
import dev.stackroll.search.condition.Condition;
import dev.stackroll.search.condition.QueryDsl;
import dev.stackroll.search.schema.EventColumns;
import io.vertx.sqlclient.Row;
import io.vertx.sqlclient.Tuple;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.ToLongFunction;

/** Compares what the stores hold for each stack with what was sent, and throws at a difference. */
final class StackTotalsCheck {
  private static final String STORED_TOTALS =
      """
      SELECT id, substring(array_to_string(signature, ' ') FROM $2 || '(\\d+)')::integer AS number,
        total,
        (SELECT coalesce(sum(total), 0) FROM stack_rollups
         WHERE stack_id = id AND granularity = 'hour') AS hours,
        (SELECT coalesce(sum(total), 0) FROM stack_rollups
         WHERE stack_id = id AND granularity = 'day') AS days
      FROM stacks WHERE project_id = $1
      """;

  private final long[] sentByStack;
  private final List<Row> stacks;

  StackTotalsCheck(long[] sentByStack, long projectId, Database database) {
    this.sentByStack = sentByStack;
    stacks =
        database.query(STORED_TOTALS, Tuple.of(projectId, ErrorTraffic.MARK), row -> row).await();
  }

  /** The server must have flushed. The result is a sentence for the report. */
  static String checkAll(MeasuredServer server, Project project, long[] sentByStack) {
    var totals = new StackTotalsCheck(sentByStack, project.id, server.database());
    totals.checkRollups();
    totals.checkIndex(server.elasticsearch(), project.id);
    JsonNode stats = project.get("/stack-rollups/stats");
    long events = Arrays.stream(sentByStack).sum();
    checkState(stats.required("total_events").asLong() == events, "The API counts %s", stats);
    return "Totals: all %,d events are counted once, in each of %,d stacks' counter, hours, days and indexed events."
        .formatted(events, totals.stacks.size());
  }

  void checkRollups() {
    for (String column : List.of("total", "hours", "days")) {
      check(column, stack -> stack.getLong(column));
    }
  }

  private void checkIndex(Elasticsearch elasticsearch, long projectId) {
    Query ofProject = QueryDsl.of(Condition.is(EventColumns.PROJECT, Long.toString(projectId)));
    var byStack =
        Aggregation.of(by -> by.terms(ids -> ids.field("stack_id").size(2 * sentByStack.length)));
    String index = elasticsearch.names().events();
    SearchResponse<JsonNode> found =
        elasticsearch
            .search(
                search ->
                    search.index(index).query(ofProject).aggregations("stacks", byStack).size(0))
            .await();
    Map<String, Long> indexed = new HashMap<>();
    for (StringTermsBucket stack :
        Searches.aggregateOf(found, "stacks").sterms().buckets().array()) {
      indexed.put(stack.key().stringValue(), stack.docCount());
    }
    checkState(indexed.size() == stacks.size(), "%s stacks have indexed events", indexed.size());
    check("indexed events", stack -> indexed.getOrDefault(stack.getString("id"), 0L));
  }

  private void check(String what, ToLongFunction<Row> count) {
    long[] stored = new long[sentByStack.length];
    stacks.forEach(stack -> stored[stack.getInteger("number")] += count.applyAsLong(stack));
    int wrong = Arrays.mismatch(sentByStack, stored);
    if (wrong >= 0) {
      throw new IllegalStateException(
          "Stack %d was sent %d events, and has %d as its %s."
              .formatted(wrong, sentByStack[wrong], stored[wrong], what));
    }
  }
}
