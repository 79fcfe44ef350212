package dev.stackroll.ingest.journal;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.stackroll.model.Json;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;

class JournalEventJsonTest {
  private static final List<String> KEYS = List.of("data", "@error", "stack_trace", "inner", "é");
  private static final List<String> TEXTS = List.of("", "]", "[\"\\", "größe", "漢字", "😀", "\n");

  private final Random random = new Random(7);

  @Test
  void anyEventIsWrittenOutAsItWasRead() {
    for (int round = 0; round < 2_000; round++) {
      ObjectNode event = object(4);
      if (round % 2 == 0) {
        event.set("data", object(2).set("@error", object(2).set("stack_trace", array(2))));
      }
      assertThat(Json.read(JournalEventJson.read(Json.bytes(event)).toString())).isEqualTo(event);
    }
  }

  @Test
  void onlyTheFramesStayRaw() {
    ObjectNode event = Json.object();
    event.withObject("/data/@error").put("type", "Gröbel").putArray("stack_trace").add("é");
    event.withObject("/data").putArray("stack_trace").add("the sender's own");

    JsonNode read = JournalEventJson.read(Json.bytes(event));

    assertThat(read.at("/data/@error/stack_trace").isPojo()).isTrue();
    assertThat(read.at("/data/@error/type").textValue()).isEqualTo("Gröbel");
    assertThat(read.at("/data/stack_trace")).isEqualTo(event.at("/data/stack_trace"));
  }

  private JsonNode value(int depth) {
    var nodes = Json.MAPPER.getNodeFactory();
    return switch (random.nextInt(depth == 0 ? 3 : 6)) {
      case 0 -> nodes.textNode(TEXTS.get(random.nextInt(TEXTS.size())));
      case 1 -> nodes.numberNode(random.nextInt());
      case 2 -> nodes.nullNode();
      case 3 -> array(depth - 1);
      default -> object(depth - 1);
    };
  }

  private ObjectNode object(int depth) {
    ObjectNode object = Json.object();
    random.ints(3, 0, KEYS.size()).forEach(key -> object.set(KEYS.get(key), value(depth)));
    return object;
  }

  private ArrayNode array(int depth) {
    ArrayNode array = Json.array();
    for (int left = random.nextInt(4); left > 0; left--) {
      array.add(value(depth));
    }
    return array;
  }
}
