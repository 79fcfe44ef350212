package dev.stackroll.acceptance.journeys;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.stackroll.model.Json;
import java.time.Instant;
import java.util.List;

/**
 * An event, with what the test knows of it.
 *
 * @param visit counts the visitor's visits, which lie hours apart
 * @param name {@code error} for an error, whose message is then its {@code detail}
 * @param detail else the page
 * @param source of the visit
 */
record KnownEvent(
    int visitor,
    int visit,
    Instant time,
    String name,
    String detail,
    String source,
    String release,
    int size) {
  static final String ERROR = "error";

  boolean isError() {
    return name.equals(ERROR);
  }

  boolean is(String event) {
    return name.equals(event);
  }

  List<Integer> session() {
    return List.of(visitor, visit);
  }

  /** The same visit, some seconds later. */
  KnownEvent then(int seconds, String nextName, String nextDetail, int nextSize) {
    return new KnownEvent(
        visitor, visit, time.plusSeconds(seconds), nextName, nextDetail, source, release, nextSize);
  }

  ObjectNode json() {
    ObjectNode json = Json.object().put("date", time.toString());
    if (isError()) {
      json.put("type", ERROR)
          .put("message", detail)
          .put("release", release)
          .withObject("/data/@user")
          .put("identity", "user" + visitor);
    } else {
      json.put("name", name)
          .put("visitor", "user" + visitor)
          .putObject("dimensions")
          .put("page", detail)
          .put("source", source)
          .put("release", release)
          .put("size", size);
      json.putObject("values").put("size", size);
    }
    return json;
  }
}
