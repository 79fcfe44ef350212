package dev.stackroll.ingest.journal;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.util.RawValue;
import dev.stackroll.model.Json;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;

/**
 * Reads a record's event, but leaves its error's frames as raw JSON. They are most of an event, and
 * after stacking they are only ever written out again.
 */
final class JournalEventJson {
  private static final List<String> PATH_OF_FRAMES = List.of("data", "@error", "stack_trace");

  private JournalEventJson() {}

  static JsonNode read(byte[] json) {
    try (JsonParser parser = Json.MAPPER.createParser(json)) {
      parser.nextToken();
      return readAlongPath(parser, json, 0);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static JsonNode readAlongPath(JsonParser parser, byte[] json, int depth)
      throws IOException {
    if (depth == PATH_OF_FRAMES.size() && parser.isExpectedStartArrayToken()) {
      int start = (int) parser.currentTokenLocation().getByteOffset();
      int end = (int) parser.skipChildren().currentLocation().getByteOffset();
      return Json.MAPPER
          .getNodeFactory()
          .rawValueNode(new RawValue(new String(json, start, end - start, UTF_8)));
    }
    if (depth == PATH_OF_FRAMES.size() || !parser.isExpectedStartObjectToken()) {
      return Json.MAPPER.readTree(parser);
    }
    ObjectNode object = Json.object();
    for (String key; (key = parser.nextFieldName()) != null; ) {
      parser.nextToken();
      object.set(
          key,
          key.equals(PATH_OF_FRAMES.get(depth))
              ? readAlongPath(parser, json, depth + 1)
              : Json.MAPPER.readTree(parser));
    }
    return object;
  }
}
