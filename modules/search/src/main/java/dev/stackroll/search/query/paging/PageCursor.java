package dev.stackroll.search.query.paging;

import com.fasterxml.jackson.databind.JsonNode;
import dev.stackroll.model.Ids;
import dev.stackroll.model.Json;
import dev.stackroll.model.Problem;
import dev.stackroll.model.TimeRange;
import java.io.UncheckedIOException;
import java.time.Instant;
import java.util.Base64;

/**
 * A place in a list, and what must stay the same while paging from it. It grants nothing: the scope
 * of a read always comes from the caller's token.
 *
 * @param range as resolved on the first page, so that a relative range does not move
 * @param now the time of the first page, so that relative dates in the filter do not move
 * @param fingerprint a hash of the list's name, scope, filter, time and zone
 */
record PageCursor(
    String sort, ListPosition position, TimeRange range, Instant now, String fingerprint) {
  private static final int VERSION = 1;
  private static final int MAX_LENGTH = 512;

  String encode() {
    JsonNode json =
        Json.object()
            .put("v", VERSION)
            .put("sort", sort)
            .put("metric", position.sortValue())
            .put("id", position.id())
            .put("start", range.start().toEpochMilli())
            .put("end", range.end().toEpochMilli())
            .put("now", now.toEpochMilli())
            .put("query", fingerprint);
    return Base64.getUrlEncoder().withoutPadding().encodeToString(Json.bytes(json));
  }

  static PageCursor decode(String text, String parameterName) {
    try {
      if (text.length() <= MAX_LENGTH) {
        PageCursor cursor = read(Json.read(Base64.getUrlDecoder().decode(text)));
        // Encoding it again also refuses other versions, missing keys and values of another type.
        if (Ids.isWellFormed(cursor.position.id()) && cursor.encode().equals(text)) {
          return cursor;
        }
      }
    } catch (IllegalArgumentException | UncheckedIOException unreadable) {
      throw malformed(parameterName);
    }
    throw malformed(parameterName);
  }

  private static PageCursor read(JsonNode json) {
    return new PageCursor(
        json.path("sort").asText(),
        new ListPosition(json.path("metric").asLong(), json.path("id").asText()),
        new TimeRange(instant(json.path("start")), instant(json.path("end"))),
        instant(json.path("now")),
        json.path("query").asText());
  }

  private static Instant instant(JsonNode millis) {
    Instant instant = Instant.ofEpochMilli(millis.asLong());
    if (instant.isBefore(TimeRange.EARLIEST) || instant.isAfter(TimeRange.LATEST)) {
      throw new IllegalArgumentException("No range reaches " + instant);
    }
    return instant;
  }

  private static Problem malformed(String parameterName) {
    return new Problem(
        Problem.Code.MALFORMED_CURSOR,
        "The '%s' cursor is malformed. Pass it exactly as the last page gave it."
            .formatted(parameterName));
  }
}
