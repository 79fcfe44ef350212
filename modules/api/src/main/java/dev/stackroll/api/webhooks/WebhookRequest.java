package dev.stackroll.api.webhooks;

import static java.util.Objects.requireNonNullElse;

import dev.stackroll.alerts.outbound.WebhookTarget;
import dev.stackroll.alerts.webhooks.Alert;
import dev.stackroll.alerts.webhooks.Webhook;
import dev.stackroll.api.Refusal;
import dev.stackroll.api.json.BodyReader;
import dev.stackroll.model.schema.Property;
import dev.stackroll.model.schema.Schema;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Defines a webhook. */
public record WebhookRequest(
    @Property(max = BodyReader.MAX_NAME_LENGTH) String name,
    @Property(value = "An http or https URL with no user name.", max = WebhookTarget.MAX_LENGTH)
        String url,
    @Property(value = "By default json.", schema = "WebhookFormat") Webhook.@Nullable Format format,
    @Property(value = "Both by default.", exact = true, minItems = 1)
        @Nullable List<Trigger> events,
    @Property("True by default.") @Nullable Boolean enabled,
    @Property(value = "60 by default.", min = 1, max = Webhook.MAX_PER_HOUR)
        @Nullable Integer maxPerHour) {
  private static final int DEFAULT_PER_HOUR = 60;

  /** These are the constants of {@link Alert.Event} to which a webhook can subscribe. */
  @Schema(name = "WebhookEvent")
  public enum Trigger {
    STACK_CREATED,
    STACK_REGRESSED
  }

  Webhook.Definition definition() {
    String badUrl =
        "The URL must start with https:// or http://, have a host in ASCII, and hold no spaces,"
            + " user name or password.";
    return new Webhook.Definition(
        name,
        WebhookTarget.parse(url).orElseThrow(() -> Refusal.ofField("url", badUrl)),
        requireNonNullElse(format, Webhook.Format.JSON),
        subscribedEvents(),
        requireNonNullElse(enabled, true),
        requireNonNullElse(maxPerHour, DEFAULT_PER_HOUR));
  }

  private List<Alert.Event> subscribedEvents() {
    if (events != null && events.isEmpty()) {
      throw Refusal.ofField(
          "events", "The events must be a list of stack_created, stack_regressed or both.");
    }
    return Stream.of(Trigger.values())
        .filter(trigger -> events == null || events.contains(trigger))
        .map(trigger -> Alert.Event.valueOf(trigger.name()))
        .toList();
  }
}
