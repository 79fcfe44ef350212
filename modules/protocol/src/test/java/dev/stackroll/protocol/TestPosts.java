package dev.stackroll.protocol;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import com.fasterxml.jackson.databind.JsonNode;
import dev.stackroll.model.Event;
import dev.stackroll.model.EventJson;
import dev.stackroll.model.Json;
import dev.stackroll.model.Problem;
import dev.stackroll.model.StackedEvent;
import dev.stackroll.model.Text;
import java.time.Instant;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;

/** Posts bodies to one shared reader. JSON in tests uses ' for ". */
final class TestPosts {
  static final Instant ARRIVAL = Instant.parse("2026-03-15T12:00:00Z");
  static final ZoneId ZONE = ZoneId.of("Europe/Berlin");
  static final EventReader READER = new EventReader(BodyLimits.DEFAULT);

  record Result(List<StackedEvent> events, List<Integer> indexes, List<Rejection> rejections) {
    List<String> messages() {
      return events.stream().map(each -> each.event().message()).toList();
    }
  }

  private TestPosts() {}

  static Result post(EventReader reader, Submission submission) {
    List<StackedEvent> events = new ArrayList<>();
    List<Integer> indexes = new ArrayList<>();
    List<Rejection> rejections =
        reader.read(
            submission,
            (event, index) -> {
              events.add(event);
              indexes.add(index);
            });
    return new Result(events, indexes, rejections);
  }

  static Submission submission(byte[] body, String encoding) {
    return new Submission(body, encoding, UTF_8, ARRIVAL, ZONE, null, null);
  }

  static Result post(byte[] body, String encoding) {
    return post(READER, submission(body, encoding));
  }

  static Result post(String body) {
    return post(bytes(body), null);
  }

  static StackedEvent stacked(String body) {
    Result result = post(body);
    assertThat(result.events()).hasSize(1);
    return result.events().get(0);
  }

  static Event event(String body) {
    return stacked(body).event();
  }

  static Problem refusal(Supplier<Result> post) {
    Problem problem = catchThrowableOfType(Problem.class, post::get);
    assertThat(problem).isNotNull();
    return problem;
  }

  static byte[] bytes(String body) {
    return body.replace('\'', '"').getBytes(UTF_8);
  }

  static JsonNode json(String text) {
    return Json.read(bytes(text));
  }

  static void assertStorable(Event event) {
    byte[] stored = Json.bytes(EventJson.write(event));
    assertThat(stored.length).isLessThanOrEqualTo(256 * 1024);
    assertThat(EventJson.read(Json.read(stored))).isEqualTo(event);
    String allText = appendText(EventJson.write(event), new StringBuilder()).toString();
    assertThat(Text.storable(allText)).isEqualTo(allText);
  }

  private static StringBuilder appendText(JsonNode json, StringBuilder all) {
    all.append(json.asText()).append(' ');
    json.fieldNames().forEachRemaining(key -> all.append(key).append(' '));
    json.forEach(child -> appendText(child, all));
    return all;
  }
}
