package dev.stackroll.search.query;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/** A row of an ES|QL result. */
public record EsqlRow(Map<String, Integer> columns, JsonNode values) {
  static List<EsqlRow> allIn(JsonNode result) {
    Map<String, Integer> columns = new HashMap<>();
    result
        .required("columns")
        .forEach(each -> columns.put(each.path("name").asText(), columns.size()));
    return result
        .required("values")
        .valueStream()
        .map(values -> new EsqlRow(columns, values))
        .toList();
  }

  public String text(String column) {
    return value(column).asText();
  }

  /** A sum over no rows is null, which reads as 0. A date reads as epoch milliseconds. */
  public long number(String column) {
    JsonNode value = value(column);
    return value.isTextual() ? Instant.parse(value.textValue()).toEpochMilli() : value.asLong();
  }

  /** The column may hold no value, one or several. */
  public Stream<String> texts(String column) {
    JsonNode value = value(column);
    return (value.isTextual() ? Stream.of(value) : value.valueStream()).map(JsonNode::asText);
  }

  /** The column may hold no value, one or several. */
  public LongStream numbers(String column) {
    JsonNode value = value(column);
    return (value.isNumber() ? Stream.of(value) : value.valueStream()).mapToLong(JsonNode::asLong);
  }

  public Instant date(String column) {
    return Instant.ofEpochMilli(number(column));
  }

  public boolean isTrue(String column) {
    return value(column).asBoolean();
  }

  public boolean has(String column) {
    return !value(column).isNull();
  }

  private JsonNode value(String column) {
    return values.get(requireNonNull(columns.get(column), column));
  }
}
