package dev.stackroll.client;

import io.vertx.core.json.JsonObject;
import java.util.List;

/** The result of a submission. The accepted events are committed. */
public record SubmitReceipt(int accepted, List<Rejected> rejected) {
  /** The index is the event's place in the post, from 0. */
  public record Rejected(int index, String reason) {}

  static SubmitReceipt of(JsonObject json) {
    return new SubmitReceipt(
        json.getInteger("accepted"),
        JsonLists.of(
            json,
            "rejected",
            row -> new Rejected(row.getInteger("index"), row.getString("reason"))));
  }
}
