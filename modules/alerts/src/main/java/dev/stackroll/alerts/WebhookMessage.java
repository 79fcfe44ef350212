package dev.stackroll.alerts;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.stackroll.model.Json;

/**
 * An alert as one webhook is told of it.
 *
 * @param baseUrl of the dashboard, with no slash at the end
 * @param heldBack the alerts that were throttled since a message last told of any
 */
record WebhookMessage(
    Alert alert, long projectId, String projectName, String baseUrl, long heldBack) {
  byte[] body(Webhook.Format format) {
    return Json.bytes(
        switch (format) {
          case JSON -> json();
          case SLACK -> SlackFormat.of(this);
        });
  }

  /** Of the stack, or for a test of the project's stacks. */
  String link() {
    String stacks = baseUrl + "/projects/" + projectId + "/stacks";
    return alert.stackId() == null ? stacks : stacks + "/" + alert.stackId();
  }

  private ObjectNode json() {
    ObjectNode json =
        Json.object().put("type", Keys.of(alert.event())).put("timestamp", alert.time().toString());
    ObjectNode data = json.putObject("data");
    data.putObject("project").put("id", Long.toString(projectId)).put("name", projectName);
    if (alert.stackId() != null) {
      ObjectNode stack =
          data.putObject("stack")
              .put("id", alert.stackId())
              .put("title", alert.title())
              .put("type", alert.type())
              .put("total_occurrences", alert.total());
      if (alert.release() != null) {
        stack.put("release", alert.release());
      }
    }
    data.put("url", link()).put("held_back", heldBack);
    return json;
  }
}
