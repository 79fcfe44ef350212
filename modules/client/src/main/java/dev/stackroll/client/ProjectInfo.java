package dev.stackroll.client;

import io.vertx.core.json.JsonObject;
import java.time.ZoneId;

/** A project, with the keys that submit to it over HTTP or the bridge. */
public record ProjectInfo(String id, String name, ZoneId timeZone, String key, String serverKey) {
  static ProjectInfo of(JsonObject json) {
    return new ProjectInfo(
        json.getString("id"),
        json.getString("name"),
        ZoneId.of(json.getString("time_zone")),
        json.getString("key"),
        json.getString("server_key"));
  }

  /** Leaves out the keys. */
  @Override
  public String toString() {
    return "Project %s (%s)".formatted(id, name);
  }
}
