package dev.stackroll.bench.questions;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.stackroll.bench.reports.ProjectClient;
import dev.stackroll.model.Json;
import java.net.URLEncoder;
import java.time.Instant;
import java.time.LocalDate;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/** The questions about the {@link ErrorHistory}, whose last day is {@code today}. */
record ErrorQuestions(ProjectClient project, LocalDate today) {
  static final int DAYS = 30;

  /** The same condition in Stackroll's filter language and in SQL, over some days. */
  private record Filter(String text, String sql, int days) {
    Filter(String text, String sql) {
      this(text, sql, DAYS);
    }
  }

  private static final String NOT_HIDDEN = "stack NOT IN (SELECT stack FROM stacks WHERE hidden)";
  private static final Filter PRODUCTION =
      new Filter("environment:production", "environment = 'production'");
  private static final Map<String, String> FIGURES =
      Map.of(
          "total", "count()",
          "users", "uniqIf(user_hash, user_hash != 0)",
          "first_occurrence", "toUnixTimestamp64Milli(min(date))",
          "last_occurrence", "toUnixTimestamp64Milli(max(date))");

  /** These filter on nothing but the environment, the level and the release. */
  List<Question> underEnvironmentLevelOrRelease() {
    return List.of(
        ranking("Rank production", PRODUCTION, "total"),
        ranking("Rank production by users", PRODUCTION, "users"),
        ranking("Rank one release", new Filter("release:4.9.0", "release = '4.9.0'"), "total"),
        ranking(
            "Rank production's errors by last seen",
            new Filter(
                "environment:production level:error", PRODUCTION.sql + " AND level = 'error'"),
            "last_occurrence"),
        ranking(
            "Rank all but production by first seen",
            new Filter("-environment:production", "environment != 'production'"),
            "first_occurrence"),
        chart("Chart production", PRODUCTION),
        chart("Chart warnings", new Filter("level:warn", "level = 'warn'")));
  }

  List<Question> others() {
    var tagged = new Filter("hidden:false tag:eu-west", NOT_HIDDEN + " AND has(tags, 'eu-west')");
    return List.of(
        ranking("Rank, no filter", new Filter("", "true"), "total"),
        ranking("Rank open stacks, 14 days", new Filter("hidden:false", NOT_HIDDEN, 14), "total"),
        ranking("Rank open stacks of a tag", tagged, "total"),
        ranking(
            "Rank by users under three fields",
            new Filter(
                "environment:production data.plan:pro -tag:us-east",
                PRODUCTION.sql + " AND data['plan'] = 'pro' AND NOT has(tags, 'us-east')"),
            "users"),
        ranking(
            "Rank words of a message, 7 days",
            new Filter(
                "message:\"timed out\"", "positionCaseInsensitive(message, 'timed out') > 0", 7),
            "total"),
        chart("Chart open stacks of a tag", tagged),
        latestEvents(
            "One user's latest events", new Filter("user:customer-70", "user = 'customer-70'")));
  }

  private Question ranking(String name, Filter filter, String sort) {
    List<String> figures =
        Stream.concat(Stream.of(sort), FIGURES.keySet().stream().sorted()).distinct().toList();
    String sql =
        """
        SELECT title AS key, %s
        FROM (SELECT stack, %s FROM errors WHERE %s GROUP BY stack ORDER BY %s DESC LIMIT 25) AS page
        JOIN stacks USING stack ORDER BY %4$s DESC"""
            .formatted(
                String.join(", ", figures),
                String.join(", ", figures.stream().map(f -> FIGURES.get(f) + " AS " + f).toList()),
                where(filter),
                sort);
    String path = "stack-rollups?limit=25&sort=-" + sort + parameters(filter);
    return new Question(
        name,
        () -> project.get(path),
        reply -> sql,
        rows(
            (stack, row) ->
                row.put("key", stack.required("title").asText())
                    .put("total", stack.required("total").asLong())
                    .put("users", stack.required("users").asLong())
                    .put("first_occurrence", millis(stack, "first_occurrence"))
                    .put("last_occurrence", millis(stack, "last_occurrence"))));
  }

  /** ClickHouse is spared the count of new stacks. */
  private Question chart(String name, Filter filter) {
    return new Question(
        name,
        () -> project.get("stack-rollups/stats?" + parameters(filter)),
        reply -> {
          JsonNode buckets = reply.required("buckets");
          long start = millis(buckets.get(0), "date");
          return """
                 SELECT intDiv(toUnixTimestamp64Milli(date) - %d, %d) * %2$d + %1$d AS key,
                   count() AS events, uniq(stack) AS stacks
                 FROM errors WHERE %s GROUP BY key WITH TOTALS ORDER BY key"""
              .formatted(start, millis(buckets.get(1), "date") - start, where(filter));
        },
        ErrorQuestions::chartRows);
  }

  private static JsonNode chartRows(JsonNode reply) {
    ObjectNode answer = Json.object();
    answer
        .putObject("totals")
        .put("events", reply.required("total_events").asLong())
        .put("stacks", reply.required("total_stacks").asLong());
    ArrayNode rows = answer.putArray("data");
    for (JsonNode bucket : reply.required("buckets")) {
      if (bucket.required("events").asLong() > 0) {
        rows.add(bucket.<ObjectNode>deepCopy().put("key", millis(bucket, "date")));
      }
    }
    return answer;
  }

  private Question latestEvents(String name, Filter filter) {
    return new Question(
        name,
        () -> project.get("events?limit=25" + parameters(filter)),
        reply ->
            """
            SELECT message AS key, toUnixTimestamp64Milli(date) AS millis
            FROM errors WHERE %s ORDER BY date DESC LIMIT 25"""
                .formatted(where(filter)),
        rows(
            (event, row) ->
                row.put("key", event.required("message").asText())
                    .put("millis", millis(event, "date"))));
  }

  private static UnaryOperator<JsonNode> rows(BiConsumer<JsonNode, ObjectNode> fillRow) {
    return reply -> {
      ObjectNode answer = Json.object();
      reply.forEach(item -> fillRow.accept(item, answer.withArray("data").addObject()));
      return answer;
    };
  }

  private static long millis(JsonNode parent, String field) {
    return Instant.parse(parent.required(field).asText()).toEpochMilli();
  }

  private String parameters(Filter filter) {
    return "&time=%s..%s&filter=%s"
        .formatted(firstDay(filter), today, URLEncoder.encode(filter.text, UTF_8));
  }

  private String where(Filter filter) {
    return "date >= '%s' AND date < '%s' AND %s"
        .formatted(firstDay(filter), today.plusDays(1), filter.sql);
  }

  private LocalDate firstDay(Filter filter) {
    return today.minusDays(filter.days - 1L);
  }
}
