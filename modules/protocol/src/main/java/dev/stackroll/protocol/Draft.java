package dev.stackroll.protocol;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.json.JsonReadFeature;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.stackroll.model.Json;
import java.io.IOException;
import java.io.Reader;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A JSON object in some other shape than an event's, with the repairs made to it so far. */
public record Draft(ObjectNode json, List<String> notes) {
  /** Of one member, in characters. It holds some thousands of frames. */
  private static final int MEMBER_WEIGHT = 8 * EventSchema.LARGE_PART;

  private static final int WHOLE_WEIGHT = 3 * MEMBER_WEIGHT;

  /** Reads one object in bounded memory, trimming what is too large. Null if the text is none. */
  public static @Nullable Draft read(Entries entries, Reader text) throws IOException {
    var values = new ValueReader(new Notes());
    ObjectNode json = Json.object();
    try (JsonParser parser = entries.parsers().createParser(new TokenClipper(text))) {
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
          if (values.weight() < WHOLE_WEIGHT) {
            json.set(values.key(key), values.any(parser, key, MEMBER_WEIGHT));
          } else {
            values.notes().trimmed("the event");
          }
        }
      } catch (JsonProcessingException e) {
        throw entries.brokenJson(e, parser);
      }
    }
    return new Draft(json, new ArrayList<>(values.notes().list()));
  }
}
