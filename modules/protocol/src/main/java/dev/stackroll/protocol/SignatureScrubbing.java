package dev.stackroll.protocol;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.stackroll.protocol.secrets.KnownSecrets;
import dev.stackroll.protocol.secrets.SecretText;
import dev.stackroll.protocol.secrets.TextKind;
import dev.stackroll.protocol.stacking.Stacking;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Filters the parts of a manual signature. A part is a name, unless it repeats a secret of the
 * event's message, as a fingerprint that was made from the message does.
 */
final class SignatureScrubbing {
  /** Each is searched for in each part, so their number has a limit. */
  private static final int MAX_HIDDEN_PARTS = 32;

  private final SecretText texts;
  private final Consumer<String> secrets;
  private final ObjectNode event;
  private final List<String> sentMessages;
  private final KnownSecrets ofMessages = new KnownSecrets();
  private @Nullable List<String> hiddenInMessages;

  /** Takes the event before its messages are filtered. */
  SignatureScrubbing(SecretText texts, Consumer<String> secrets, ObjectNode event) {
    this.texts = texts;
    this.secrets = secrets;
    this.event = event;
    this.sentMessages = messages();
  }

  /** Takes a part once the rest of the event is filtered. */
  String filter(String part) {
    return hiddenInMessages().stream().anyMatch(withoutEscapes(part)::contains)
        ? ofMessages.filter(texts.filter(part, secrets))
        : texts.filter(part, TextKind.NAME, secrets);
  }

  /** Only a message that was changed is read a second time. */
  private List<String> hiddenInMessages() {
    if (hiddenInMessages == null) {
      List<String> filtered = messages();
      hiddenInMessages =
          sentMessages.stream()
              .filter(message -> !filtered.contains(message))
              .flatMap(message -> texts.hiddenParts(message, ofMessages::add).stream())
              .map(SignatureScrubbing::withoutEscapes)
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
