package dev.stackroll.alerts.webhooks;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.escape.Escaper;
import com.google.common.escape.Escapers;
import dev.stackroll.model.Json;
import dev.stackroll.model.Text;
import java.util.ArrayList;
import java.util.List;

/**
 * Writes a message for one of Slack's incoming webhooks. Anybody with a public key can choose a
 * title, so users' text is escaped, and goes only where Slack reads no markup.
 */
final class SlackFormat {
  /** Slack refuses a whole message for one text object that is longer. */
  private static final int MAX_TEXT_LENGTH = 3_000;

  private static final int MAX_SUMMARY_LENGTH = 300;
  private static final int MAX_DETAIL_LENGTH = 500;

  private static final Escaper ESCAPER =
      Escapers.builder()
          .addEscape('&', "&amp;")
          .addEscape('<', "&lt;")
          .addEscape('>', "&gt;")
          .build();

  private SlackFormat() {}

  static ObjectNode of(WebhookMessage message) {
    Alert alert = message.alert();
    String heading =
        switch (alert.event()) {
          case STACK_CREATED -> "New stack";
          case STACK_REGRESSED -> "Regression";
          case TEST -> "Test";
        };
    String title = alert.title().isBlank() ? "(no title)" : alert.title();
    // Slack uses this text for notifications, and does not show it beside blocks.
    ObjectNode json =
        Json.object()
            .put("text", escapeAndCut(heading + ": " + title, MAX_SUMMARY_LENGTH))
            .put("mrkdwn", false)
            .put("parse", "none")
            .put("unfurl_links", false)
            .put("unfurl_media", false);
    ArrayNode blocks = json.putArray("blocks");
    String link = ESCAPER.escape(message.link()).replace("|", "%7C");
    blocks
        .addObject()
        .put("type", "section")
        .putObject("text")
        .put("type", "mrkdwn")
        .put("text", "*<%s|%s>*".formatted(link, heading))
        .put("verbatim", true);
    blocks.addObject().put("type", "section").set("text", plainText(title, MAX_TEXT_LENGTH));
    ArrayNode context = blocks.addObject().put("type", "context").putArray("elements");
    details(message).forEach(detail -> context.add(plainText(detail, MAX_DETAIL_LENGTH)));
    return json;
  }

  private static List<String> details(WebhookMessage message) {
    Alert alert = message.alert();
    List<String> details = new ArrayList<>(List.of("Project: " + message.projectName()));
    if (alert.release() != null) {
      details.add("Release: " + alert.release());
    }
    if (alert.stackId() != null) {
      details.add("Events: " + alert.total());
    }
    if (message.heldBack() > 0) {
      details.add("Other alerts held back by throttling: " + message.heldBack());
    }
    return details;
  }

  private static ObjectNode plainText(String text, int maxLength) {
    return Json.object()
        .put("type", "plain_text")
        .put("text", escapeAndCut(text, maxLength))
        .put("emoji", false);
  }

  /** The cut never falls inside an escape. */
  private static String escapeAndCut(String text, int maxLength) {
    String escaped = ESCAPER.escape(text);
    if (escaped.length() <= maxLength) {
      return escaped;
    }
    return Text.truncate(escaped, maxLength - 1).replaceFirst("&[a-z]*\\z", "") + "…";
  }
}
