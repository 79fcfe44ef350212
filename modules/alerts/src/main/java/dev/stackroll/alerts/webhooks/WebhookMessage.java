package dev.stackroll.alerts.webhooks;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.stackroll.model.Json;

/**
 * The body that reports an alert to one webhook.
 *
 * @param baseUrl the dashboard's URL, with no slash at the end
 * @param heldBack the number of alerts that were throttled since a message last reported any
 */
public record WebhookMessage(
    Alert alert, long projectId, String projectName, String baseUrl, long heldBack) {
  public byte[] body(Webhook.Format format) {
    return Json.bytes(
        switch (format) {
          case JSON -> json();
          case SLACK -> SlackFormat.of(this);
        });
  }

  /** A test has no stack, so it links to the project's list. */
  String link() {
    String stacks = baseUrl + "/projects/" + projectId + "/stacks";
    return alert.stackId() == null ? stacks : stacks + "/" + alert.stackId();
  }

  private ObjectNode json() {
    ObjectNode json =
        Json.object().put("type", alert.event().key()).put("timestamp", alert.time().toString());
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
