package dev.stackroll.server.accounts;

import dev.stackroll.server.ApiClient;
import java.util.Map;
import java.util.UUID;

/** Makes stacks out of log events. */
final class Logs {
  private Logs() {}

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
