package dev.stackroll.protocol.scrubbing;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.stackroll.protocol.secrets.KnownSecrets;
import dev.stackroll.protocol.secrets.TextKind;
import dev.stackroll.protocol.secrets.TextScrubber;
import dev.stackroll.protocol.stacking.Stacking;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Scrubs the parts of a manual signature. A part is treated as a name, unless it repeats a secret
 * from the event's message, as a fingerprint that was made from the message does.
 */
final class SignaturePartScrubber {
  /** Each hidden piece of a message is searched for in each part, so their number has a limit. */
  private static final int MAX_HIDDEN_PARTS = 32;

  private final TextScrubber textScrubber;
  private final Consumer<String> rememberSecret;
  private final ObjectNode event;
  private final List<String> sentMessages;
  private final KnownSecrets secretsOfMessages = new KnownSecrets();
  private @Nullable List<String> hiddenInMessages;

  /** The event's messages must not have been scrubbed yet. */
  SignaturePartScrubber(
      TextScrubber textScrubber, Consumer<String> rememberSecret, ObjectNode event) {
    this.textScrubber = textScrubber;
    this.rememberSecret = rememberSecret;
    this.event = event;
    this.sentMessages = messages();
  }

  /** The rest of the event must have been scrubbed by now. */
  String scrub(String part) {
    return hiddenInMessages().stream().anyMatch(withoutEscapes(part)::contains)
        ? secretsOfMessages.filter(textScrubber.scrub(part, rememberSecret))
        : textScrubber.scrub(part, TextKind.NAME, rememberSecret);
  }

  /** Only a message that was changed is read a second time. */
  private List<String> hiddenInMessages() {
    if (hiddenInMessages == null) {
      List<String> filtered = messages();
      hiddenInMessages =
          sentMessages.stream()
              .filter(message -> !filtered.contains(message))
              .flatMap(
                  message -> textScrubber.hiddenParts(message, secretsOfMessages::add).stream())
              .map(SignaturePartScrubber::withoutEscapes)
              .distinct()
              .limit(MAX_HIDDEN_PARTS)
              .toList();
    }
    return hiddenInMessages;
  }

  /** Older clients send an error beside the event's data. */
  private List<String> messages() {
    return List.of(
        event.path("message").asText(), errorMessage(event), errorMessage(event.path("data")));
  }

  private static String errorMessage(JsonNode holder) {
    String key = Stacking.errorKey(holder);
    return key == null ? "" : holder.path(key).path("message").asText();
  }

  /** A fingerprint is kept as JSON, which escapes the quotes in a secret. */
  private static String withoutEscapes(String text) {
    return text.replace("\\", "");
  }
}
