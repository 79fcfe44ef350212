package dev.stackroll.http;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.collect.Lists;
import com.google.common.collect.Maps;
import dev.stackroll.filter.Zones;
import dev.stackroll.model.Json;
import dev.stackroll.model.Problem;
import dev.stackroll.model.Text;
import dev.stackroll.model.bus.Analytics;
import dev.stackroll.model.bus.AnalyticsQuery;
import dev.stackroll.model.bus.AnalyticsResult;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** Answers analytics queries. */
final class QueryRoutes {
  private static final int MAX_REPLY_MEBIBYTES = 16;

  private static final String[] FIELDS =
      Stream.concat(
              Stream.of(
                  "time",
                  "time_zone",
                  "offset",
                  "event",
                  "metrics",
                  "group_by",
                  "filter",
                  "interval",
                  "fill",
                  "source",
                  "compare",
                  "having",
                  "order_by",
                  "limit",
                  "skip"),
              Arrays.stream(AnalyticsQuery.Option.values()).map(QueryRoutes::keyOf))
          .toArray(String[]::new);

  private final Vertx vertx;
  private final Backend backend;

  QueryRoutes(Vertx vertx, Backend backend) {
    this.vertx = vertx;
    this.backend = backend;
  }

  List<Route> routes() {
    return List.of(
        Route.post(Route.PROJECT_API + "/analytics/query", Route.Need.READ, this::answer));
  }

  private Future<Reply> answer(Call call) {
    return call.form(FIELDS)
        .compose(
            form ->
                Analytics.QUERY.ask(
                    vertx,
                    read(form, AnalyticsQuery.of(call.projectId(), backend.clock().instant()))))
        .compose(
            result ->
                vertx.executeBlocking(
                    () -> Reply.of(200, "application/json", write(result)), false));
  }

  private static AnalyticsQuery read(Form form, AnalyticsQuery.Builder query) {
    form.optionalText("time").ifPresent(query::time);
    Zones.parse(
            form.optionalText("time_zone").orElse(null), form.optionalText("offset").orElse(null))
        .ifPresent(query::zone);
    form.optionalText("event").ifPresent(query::event);
    // As it was sent, so that a position in an error counts from its first character.
    form.optionalText("filter")
        .ifPresent(trimmed -> query.filter(Text.storable(form.json().get("filter").asText())));
    form.optionalText("interval").ifPresent(query::interval);
    form.optionalText("compare").ifPresent(query::compare);
    texts(form, "metrics").ifPresent(query::metrics);
    texts(form, "group_by").ifPresent(query::groupBy);
    texts(form, "having").ifPresent(query::having);
    texts(form, "order_by").ifPresent(query::orderBy);
    choice(form, "fill", AnalyticsQuery.Fill.values()).ifPresent(query::fill);
    choice(form, "source", AnalyticsQuery.Source.values()).ifPresent(query::source);
    count(form, "limit", 1).ifPresent(query::limit);
    count(form, "skip", 0).ifPresent(query::skip);
    for (AnalyticsQuery.Option option : AnalyticsQuery.Option.values()) {
      if (field(form, keyOf(option), JsonNode::isBoolean, "true or false")
          .filter(JsonNode::booleanValue)
          .isPresent()) {
        query.with(option);
      }
    }
    return query.build();
  }

  /** One text stands for the list of it. */
  private static Optional<List<String>> texts(Form form, String name) {
    return field(
            form,
            name,
            json ->
                json.isTextual()
                    || (json.isArray() && json.valueStream().allMatch(JsonNode::isTextual)),
            "a list of strings")
        .map(
            json ->
                (json.isArray() ? json.valueStream() : Stream.of(json))
                    .map(text -> Text.storable(text.asText()).strip())
                    .toList());
  }

  private static <E extends Enum<E>> Optional<E> choice(Form form, String name, E[] choices) {
    Map<String, E> byKey = Maps.uniqueIndex(Arrays.asList(choices), QueryRoutes::keyOf);
    return field(
            form,
            name,
            json -> byKey.containsKey(Text.lower(json.asText())),
            "one of " + String.join(", ", byKey.keySet()))
        .map(json -> byKey.get(Text.lower(json.asText())));
  }

  private static Optional<Integer> count(Form form, String name, int least) {
    return field(
            form,
            name,
            json -> json.isInt() && json.intValue() >= least,
            "a whole number from %d to %d".formatted(least, Integer.MAX_VALUE))
        .map(JsonNode::intValue);
  }

  private static Optional<JsonNode> field(
      Form form, String name, Predicate<JsonNode> isValid, String wanted) {
    Optional<JsonNode> value =
        form.has(name) ? Optional.of(form.json().get(name)) : Optional.empty();
    if (value.filter(isValid.negate()).isPresent()) {
      throw Refusal.ofField(name, "The field %s must be %s.".formatted(name, wanted));
    }
    return value;
  }

  static String keyOf(Enum<?> constant) {
    return Text.lower(constant.name());
  }

  /** Stops at the limit, before any byte is sent. */
  private static byte[] write(AnalyticsResult result) throws IOException {
    var bytes = new ByteArrayOutputStream();
    ObjectNode json = AnalyticsViews.withoutRows(result);
    json.putPOJO(
        "rows",
        Lists.transform(
            result.rows(),
            row ->
                bytes.size() > MAX_REPLY_MEBIBYTES << 20
                    ? json.nullNode()
                    : AnalyticsViews.row(row, result.zone())));
    Json.MAPPER.writeValue(bytes, json);
    if (bytes.size() > MAX_REPLY_MEBIBYTES << 20) {
      throw new Problem(
          Problem.Code.INVALID_REQUEST,
          "The reply passes the limit of %d MiB. Page with limit and skip."
              .formatted(MAX_REPLY_MEBIBYTES));
    }
    return bytes.toByteArray();
  }
}
