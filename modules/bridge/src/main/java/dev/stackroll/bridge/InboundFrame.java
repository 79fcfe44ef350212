package dev.stackroll.bridge;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import dev.stackroll.api.Refusal;
import dev.stackroll.client.BusHeaders;
import dev.stackroll.model.Json;
import dev.stackroll.model.Problem;
import java.io.IOException;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A frame that a client of the bridge sent. A field that it left out is null.
 *
 * @param body the JSON as it was sent, or the content of a string
 */
@SuppressWarnings("ArrayRecordComponent") // Bodies are large, read once and never compared.
record InboundFrame(
    @Nullable String type,
    @Nullable String address,
    @Nullable String replyAddress,
    @Nullable String token,
    @Nullable String projectId,
    @Nullable String idempotencyKey,
    @Nullable String misspeltHeader,
    byte[] body) {
  private static final int MAX_TEXT_LENGTH = 2_048;
  private static final String MISSPELT = "misspelt";
  private static final Set<String> FIELDS = Set.of("type", "address", "replyAddress");
  private static final Set<String> HEADERS =
      Set.of(BusHeaders.TOKEN, BusHeaders.PROJECT_ID, BusHeaders.IDEMPOTENCY_KEY);

  /**
   * This builds no tree, since the sender is not yet known. Call it on a worker, since a large
   * frame takes too long for an event loop.
   */
  static InboundFrame read(byte[] json) {
    Map<String, String> texts = new HashMap<>();
    byte[] body = new byte[0];
    try (JsonParser parser = Json.MAPPER.createParser(json)) {
      // Only UTF-8 is read by the byte, which cutting out the body relies on.
      if (parser.nextToken() != JsonToken.START_OBJECT
          || parser.currentTokenLocation().getByteOffset() < 0) {
        throw unreadable();
      }
      while (parser.nextToken() == JsonToken.FIELD_NAME) {
        String name = parser.currentName();
        JsonToken value = parser.nextToken();
        if (name.equals("body")) {
          body = body(parser, json);
        } else if (name.equals("headers") && value == JsonToken.START_OBJECT) {
          readHeaders(parser, texts);
        } else {
          keepIfKnown(parser, FIELDS, texts);
        }
      }
      if (parser.nextToken() != null) {
        throw unreadable();
      }
    } catch (IOException e) {
      throw unreadable();
    }
    return new InboundFrame(
        texts.get("type"),
        texts.get("address"),
        texts.get("replyAddress"),
        texts.get(BusHeaders.TOKEN),
        texts.get(BusHeaders.PROJECT_ID),
        texts.get(BusHeaders.IDEMPOTENCY_KEY),
        texts.get(MISSPELT),
        body);
  }

  String requireToken() {
    if (token == null || token.isBlank()) {
      throw new Problem(
          Problem.Code.UNAUTHENTICATED,
          "Every request and subscription needs a token or key in its header 'token'.");
    }
    return token;
  }

  /** The token must not reach a log. */
  @Override
  public String toString() {
    return type + " " + address;
  }

  private static void readHeaders(JsonParser parser, Map<String, String> texts) throws IOException {
    while (parser.nextToken() == JsonToken.FIELD_NAME) {
      if (BusRequest.isMisspelt(parser.currentName())) {
        texts.put(MISSPELT, parser.currentName());
      }
      parser.nextToken();
      keepIfKnown(parser, HEADERS, texts);
    }
  }

  private static void keepIfKnown(JsonParser parser, Set<String> known, Map<String, String> texts)
      throws IOException {
    String name = parser.currentName();
    JsonToken value = parser.currentToken();
    if (!known.contains(name) || value == JsonToken.VALUE_NULL) {
      parser.skipChildren();
    } else if (value.isScalarValue() && parser.getTextLength() <= MAX_TEXT_LENGTH) {
      texts.put(name, parser.getText());
    } else {
      throw Refusal.invalidRequest(
          "A frame's %s must be a string of at most %d characters."
              .formatted(name, MAX_TEXT_LENGTH));
    }
  }

  private static byte[] body(JsonParser parser, byte[] json) throws IOException {
    if (parser.currentToken().isScalarValue()) {
      return parser.getValueAsString("").getBytes(UTF_8);
    }
    int start = (int) parser.currentTokenLocation().getByteOffset();
    parser.skipChildren();
    return Arrays.copyOfRange(json, start, (int) parser.currentLocation().getByteOffset());
  }

  /** The parser's own message quotes the frame, which holds a token. */
  private static Problem unreadable() {
    return new Problem(
        Problem.Code.INVALID_BODY,
        "A frame must hold one JSON object in UTF-8, after its length in 4 bytes.");
  }
}
