package dev.stackroll.client;

import io.vertx.core.json.JsonObject;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A page of a ranking.
 *
 * @param previous the cursor of the page before, if there is one
 * @param next the cursor of the page after, if there is one
 * @param total the rows of the whole ranking, if asked for
 * @param warnings what the answer lacks; empty when it is complete
 */
public record RankedStacks(
    List<RankedStack> rows,
    @Nullable String previous,
    @Nullable String next,
    @Nullable Long total,
    List<String> warnings) {
  static RankedStacks of(JsonObject json) {
    return new RankedStacks(
        JsonLists.of(json, "rows", RankedStack::of),
        json.getString("previous"),
        json.getString("next"),
        json.getLong("total"),
        JsonLists.texts(json, "warnings"));
  }
}
