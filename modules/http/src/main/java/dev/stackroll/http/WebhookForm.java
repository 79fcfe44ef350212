package dev.stackroll.http;

import com.fasterxml.jackson.databind.JsonNode;
import dev.stackroll.alerts.Alert;
import dev.stackroll.alerts.Keys;
import dev.stackroll.alerts.Target;
import dev.stackroll.alerts.Webhook;
import dev.stackroll.alerts.Webhook.Definition;
import dev.stackroll.alerts.Webhook.Format;
import io.vertx.core.Future;
import java.util.List;
import java.util.stream.Stream;

/** Reads a webhook's definition from a request. */
final class WebhookForm {
  static final String[] FIELDS = {"name", "url", "format", "events", "enabled", "max_per_hour"};

  private static final List<Alert.Event> EVENTS =
      List.of(Alert.Event.STACK_CREATED, Alert.Event.STACK_REGRESSED);
  private static final int DEFAULT_PER_HOUR = 60;

  private WebhookForm() {}

  static Future<Definition> read(Call call) {
    return call.form(FIELDS).map(WebhookForm::definition);
  }

  static Definition definition(Form form) {
    return new Definition(
        form.name(),
        target(form),
        format(form),
        events(form),
        form.optionalFlag("enabled").orElse(true),
        maxPerHour(form));
  }

  private static Target target(Form form) {
    return Target.parse(form.text("url", Target.MAX_LENGTH))
        .orElseThrow(
            () ->
                Refusal.ofField(
                    "url",
                    "The url must start with https:// or http://, have a host in ASCII, and hold no"
                        + " spaces, user name or password."));
  }

  private static Format format(Form form) {
    String key = form.optionalText("format").orElse(Keys.of(Format.JSON));
    return Stream.of(Format.values())
        .filter(format -> Keys.of(format).equals(key))
        .findFirst()
        .orElseThrow(() -> Refusal.ofField("format", "The format must be json or slack."));
  }

  private static List<Alert.Event> events(Form form) {
    if (!form.has("events")) {
      return EVENTS;
    }
    JsonNode list = form.json().get("events");
    List<String> keys = list.valueStream().map(JsonNode::asText).distinct().toList();
    List<Alert.Event> events =
        EVENTS.stream().filter(event -> keys.contains(Keys.of(event))).toList();
    if (!list.isArray() || events.isEmpty() || events.size() < keys.size()) {
      throw Refusal.ofField(
          "events", "The events must be a list of stack_created, stack_regressed or both.");
    }
    return events;
  }

  private static int maxPerHour(Form form) {
    if (!form.has("max_per_hour")) {
      return DEFAULT_PER_HOUR;
    }
    JsonNode number = form.json().get("max_per_hour");
    if (!number.isInt() || number.intValue() < 1 || number.intValue() > Webhook.MAX_PER_HOUR) {
      throw Refusal.ofField(
          "max_per_hour",
          "The field max_per_hour must be a whole number from 1 to %d."
              .formatted(Webhook.MAX_PER_HOUR));
    }
    return number.intValue();
  }
}
