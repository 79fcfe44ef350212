package dev.stackroll.acceptance.agreement;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.stackroll.model.Json;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A query for a trap, and its answer as lines of text. */
record TrapQuery(ObjectNode json) {
  static TrapQuery of(String time, String... metrics) {
    return new TrapQuery(Json.object().put("time", time).put("fill", "none"))
        .with("metrics", List.of(metrics));
  }

  TrapQuery with(String field, Object value) {
    return new TrapQuery(json.deepCopy().set(field, Json.MAPPER.valueToTree(value)));
  }

  TrapQuery by(String dimension) {
    return with("group_by", List.of(dimension)).with("order_by", List.of(dimension));
  }

  TrapQuery daily() {
    return with("interval", "day");
  }

  /** Expects these rows, and a complete plan, from every source. */
  void gives(AgreementProject site, String... rows) {
    gives(site, List.of("raw", "rollups", "auto"), rows);
  }

  /** For what no rollup row holds. */
  void givesFromRawEvents(AgreementProject site, String... rows) {
    gives(site, List.of("raw", "auto"), rows);
  }

  private void gives(AgreementProject site, List<String> sources, String... rows) {
    for (String source : sources) {
      JsonNode answer = site.ask(json, source);
      assertThat(rows(answer)).as("%s: %s", source, json).containsExactly(rows);
      assertThat(isComplete(answer)).as("%s: %s", source, answer).isTrue();
    }
  }

  /** Each is its date, its dimensions and its values, with spaces between. */
  static List<String> rows(JsonNode answer) {
    return answer
        .required("rows")
        .valueStream()
        .map(
            row -> {
              Stream<String> date =
                  Stream.ofNullable(row.path("bucket").textValue())
                      .map(bucket -> bucket.substring(0, 10));
              Stream<String> cells =
                  Stream.of("dimensions", "values")
                      .flatMap(part -> row.required(part).valueStream())
                      .map(JsonNode::asText);
              return Stream.concat(date, cells).collect(Collectors.joining(" "));
            })
        .toList();
  }

  static boolean isComplete(JsonNode answer) {
    return answer.required("plan").required("complete").booleanValue();
  }
}
