package dev.stackroll.search;

import com.fasterxml.jackson.databind.JsonNode;
import dev.stackroll.model.Problem;
import dev.stackroll.model.Text;
import java.util.List;

/** What the engine answered. */
public record Reply(int status, JsonNode body, List<String> warnings) {
  private static final int MAX_REASON_LENGTH = 500;

  public boolean succeeded() {
    return status / 100 == 2;
  }

  public JsonNode successBody() {
    if (!succeeded()) {
      throw new Problem(
          Problem.Code.STORAGE_FAILURE,
          "Elasticsearch answered %d: %s".formatted(status, describe(body.path("error"))));
    }
    return body;
  }

  /** Whether an error of this type lies anywhere among the failure's causes. */
  public boolean failedWith(String errorType) {
    return body.path("error").findValuesAsText("type").contains(errorType);
  }

  /** The body of a search or refresh, unless a shard failed to take part in it. */
  public static JsonNode fromAllShards(JsonNode body) {
    if (body.at("/_shards/failed").asInt() > 0 || body.path("timed_out").asBoolean()) {
      throw new Problem(
          Problem.Code.STORAGE_FAILURE,
          "A shard of Elasticsearch failed: " + describe(body.at("/_shards/failures/0/reason")));
    }
    return body;
  }

  static String describe(JsonNode error) {
    if (!error.isObject()) {
      return Text.cut(error.asText(), MAX_REASON_LENGTH);
    }
    String own = error.path("type").asText() + ": " + error.path("reason").asText();
    String cause = error.has("caused_by") ? "; " + describe(error.get("caused_by")) : "";
    return Text.storable(Text.cut(own + cause, MAX_REASON_LENGTH));
  }
}
