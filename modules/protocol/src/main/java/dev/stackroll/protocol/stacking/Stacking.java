package dev.stackroll.protocol.stacking;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import dev.stackroll.model.EmailAddresses;
import dev.stackroll.model.Event;
import dev.stackroll.model.Signature;
import dev.stackroll.model.Text;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Decides which events are the same problem, and what to call it. */
public final class Stacking {
  /** In a manual signature, this value stands for the parts of the automatic one. */
  public static final String AUTOMATIC = "{{ default }}";

  public static final String EXCEPTION_TYPE = "ExceptionType";
  public static final String METHOD = "Method";
  public static final String STACK_TRACE = "StackTrace";
  public static final String SOURCE = "Source";
  static final String FILE = "File";
  public static final String MESSAGE = "Message";

  /** A signature with any of these parts was made from an exception. */
  public static final Set<String> ERROR_PARTS = Set.of(EXCEPTION_TYPE, METHOD, STACK_TRACE);

  private static final Set<String> PARTS_WITHOUT_VALUES = Set.of(METHOD, STACK_TRACE, FILE);

  private static final int MAX_TITLE_CHARS = 1_000;

  private Stacking() {}

  public static Signature signature(Event event, GroupingRules rules) {
    var manual = new SignatureBuilder();
    for (var part : event.data().path("@stack").path("signature_data").properties()) {
      if (part.getValue().asText().equals(AUTOMATIC)) {
        automaticSignature(event, rules).parts().forEach(manual::add);
      } else {
        manual.add(part.getKey(), part.getValue().asText());
      }
    }
    return manual.isEmpty() ? automaticSignature(event, rules) : manual.build();
  }

  /** Returns the signature that the event would have without manual stacking. */
  public static Signature automaticSignature(Event event, GroupingRules rules) {
    var parts = new SignatureBuilder();
    boolean isError = event.type().equals("error");
    String errorKey = errorKey(event.data());
    if (isError && errorKey != null) {
      new ErrorSignature(parts, rules, event.data().path(errorKey), event.message()).addParts();
    }
    if (parts.isEmpty()) {
      parts.add("Type", event.type());
      parts.add(SOURCE, event.source());
      if (isError && event.source() == null) {
        parts.addMessage(event.message());
      }
    }
    return parts.build();
  }

  /** Returns the start of a message, without what differs from one occurrence to the next. */
  public static String maskNumbers(String message) {
    return Text.truncate(
        SignatureBuilder.withoutNumbers(message), SignatureBuilder.MAX_MESSAGE_CHARS);
  }

  public static String title(Event event) {
    String manual = event.data().path("@stack").path("title").textValue();
    return Text.truncate(
        titleWithoutEmailAddresses(manual != null ? manual.strip() : automaticTitle(event)),
        MAX_TITLE_CHARS);
  }

  /** A stack outlives its events and their erasure, so its title must hold no address. */
  public static String titleWithoutEmailAddresses(String title) {
    return maskAddresses(title, MAX_TITLE_CHARS);
  }

  /**
   * Returns the signature that decides the stack. An e-mail address in a message belongs to one
   * occurrence, but in any other part, such as a fingerprint, it tells stacks apart.
   */
  public static Signature withoutEmailAddressesInMessage(Signature signature) {
    return signature.parts().containsKey(MESSAGE)
        ? signature.withValues(MESSAGE::equals, Stacking::maskAddressesInPart)
        : signature;
  }

  /** A part either names code, or may hold a value from the running program. */
  public static boolean mayHoldValues(String part) {
    return !PARTS_WITHOUT_VALUES.contains(part);
  }

  /** Returns the signature as its stack stores and shows it. */
  public static Signature withoutEmailAddresses(Signature signature) {
    return signature.withValues(Stacking::mayHoldValues, Stacking::maskAddressesInPart);
  }

  private static String maskAddressesInPart(String value) {
    return maskAddresses(value, SignatureBuilder.MAX_MESSAGE_CHARS);
  }

  private static String maskAddresses(String text, int cutLength) {
    // A text that was cut may be one character short, because a cut splits no surrogate pair.
    return text.length() >= cutLength - 1
        ? EmailAddresses.maskInTruncated(text)
        : EmailAddresses.mask(text);
  }

  /** Returns the key of {@code data} that holds the event's error, or null if it has none. */
  public static @Nullable String errorKey(JsonNode data) {
    return data.has("@error") ? "@error" : data.has("@simple_error") ? "@simple_error" : null;
  }

  private static String automaticTitle(Event event) {
    return switch (event.type()) {
      case "error" -> {
        JsonNode error = event.data().path(requireNonNullElse(errorKey(event.data()), "@error"));
        String fallback =
            requireNonNullElse(event.message(), error.path("type").asText("Unknown Error"));
        yield error.path("message").asText(fallback).strip();
      }
      case "log" -> requireNonNullElse(event.source(), "(Global)");
      case "usage", "404" -> requireNonNullElse(event.source(), "(Unknown)");
      case "session" -> "Session Start";
      case "sessionend" -> "Session End";
      default ->
          requireNonNullElse(
              event.message(), requireNonNullElse(event.source(), event.type() + " Event"));
    };
  }
}
