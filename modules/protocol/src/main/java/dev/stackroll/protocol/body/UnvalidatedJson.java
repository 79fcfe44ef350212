package dev.stackroll.protocol.body;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.json.JsonReadFeature;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.stackroll.model.Json;
import dev.stackroll.protocol.schema.BoundedValueReader;
import dev.stackroll.protocol.schema.EventSchema;
import java.io.IOException;
import java.io.Reader;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A JSON object that no schema has checked yet, with notes on the repairs made to it so far. */
public record UnvalidatedJson(ObjectNode json, List<String> notes) {
  /** This leaves room for some thousands of frames in one member. */
  private static final int MAX_MEMBER_WEIGHT = 8 * EventSchema.LARGE_PART_WEIGHT;

  private static final int MAX_TOTAL_WEIGHT = 3 * MAX_MEMBER_WEIGHT;

  /** Reads one object, and trims what is too large. Returns null if the text is not an object. */
  public static @Nullable UnvalidatedJson read(PostEntryReader entryReader, Reader text)
      throws IOException {
    var values = new BoundedValueReader();
    ObjectNode json = Json.object();
    try (JsonParser parser = entryReader.parsers().createParser(new TokenClipper(text))) {
      // Older Python clients write NaN.
      parser
          .enable(JsonReadFeature.ALLOW_NON_NUMERIC_NUMBERS.mappedFeature())
          .disable(JsonParser.Feature.AUTO_CLOSE_SOURCE);
      try {
        if (parser.nextToken() != JsonToken.START_OBJECT) {
          return null;
        }
        for (String key; (key = parser.nextFieldName()) != null; parser.skipChildren()) {
          parser.nextToken();
          if (values.weight() < MAX_TOTAL_WEIGHT) {
            json.set(values.storableKey(key), values.readAny(parser, key, MAX_MEMBER_WEIGHT));
          } else {
            values.notes().addTrimmed("the event");
          }
        }
      } catch (JsonProcessingException e) {
        throw entryReader.brokenJsonProblem(e, parser);
      }
    }
    return new UnvalidatedJson(json, new ArrayList<>(values.notes().toScrubbedList()));
  }
}
