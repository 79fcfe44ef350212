package dev.stackroll.acceptance.access;

import dev.stackroll.acceptance.support.ApiClient;
import java.util.Map;
import java.util.UUID;

/** Makes stacks out of log events. */
final class LogStacks {
  private LogStacks() {}

  static Map<String, String> from(String source) {
    return Map.of("type", "log", "source", source, "message", "It happened");
  }

  /** Gives the id of a stack that every read shows. */
  static String newStack(ApiClient admin, ApiClient.TestProject project) {
    String source = "source-" + UUID.randomUUID().toString().replaceAll("[\\d-]", "x");
    admin.submit(project, from(source));
    admin.flush();
    return admin
        .get(project.path("events"), "filter", "source:" + source)
        .column("stack_id")
        .get(0);
  }
}
