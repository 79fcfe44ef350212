package dev.stackroll.acceptance.support;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.stackroll.model.Json;
import java.time.Instant;

/** Events to post. One name is one stack, whose title is that name. */
public final class SampleEvents {
  private SampleEvents() {}

  public static ObjectNode named(String name) {
    return Json.object().put("type", "log").put("source", name).put("message", "It happened");
  }

  public static ObjectNode named(String name, Instant date) {
    return named(name).put("date", date.toString());
  }
}
