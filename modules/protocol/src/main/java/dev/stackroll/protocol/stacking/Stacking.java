package dev.stackroll.protocol.stacking;

import com.fasterxml.jackson.databind.JsonNode;
import dev.stackroll.model.EmailAddresses;
import dev.stackroll.model.Event;
import dev.stackroll.model.Signature;
import dev.stackroll.model.Text;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Decides which events are the same problem, and what to call it. */
public final class Stacking {
  /** As a value of manual stacking, it stands for the automatic signature. */
  public static final String AUTOMATIC = "{{ default }}";

  public static final String EXCEPTION_TYPE = "ExceptionType";
  public static final String METHOD = "Method";
  public static final String STACK_TRACE = "StackTrace";
  public static final String SOURCE = "Source";
  static final String FILE = "File";
  public static final String MESSAGE = "Message";

  /** A signature with any of these parts was made from an exception. */
  public static final Set<String> ERROR_PARTS = Set.of(EXCEPTION_TYPE, METHOD, STACK_TRACE);

  private static final Set<String> NAMES_OF_CODE = Set.of(METHOD, STACK_TRACE, FILE);

  private static final int MAX_TITLE_CHARS = 1_000;

  private Stacking() {}

  public static Signature signature(Event event, GroupingRules rules) {
    var manual = new Parts();
    event
        .data()
        .path("@stack")
        .path("signature_data")
        .forEachEntry(
            (name, value) -> {
              if (value.asText().equals(AUTOMATIC)) {
                automaticSignature(event, rules).parts().forEach(manual::add);
              } else {
                manual.add(name, value.asText());
              }
            });
    return manual.isEmpty() ? automaticSignature(event, rules) : manual.signature();
  }

  /** The signature that the event would have without manual stacking. */
  public static Signature automaticSignature(Event event, GroupingRules rules) {
    var parts = new Parts();
    boolean isError = event.type().equals("error");
    String errorKey = errorKey(event.data());
    if (isError && errorKey != null) {
      new ErrorSignature(parts, rules, event.data().path(errorKey), event.message()).add();
    }
    if (parts.isEmpty()) {
      parts.add("Type", event.type());
      parts.add(SOURCE, event.source());
      if (isError && event.source() == null) {
        parts.addMessage(event.message());
      }
    }
    return parts.signature();
  }

  /** The opening of a message, without what differs from one occurrence to the next. */
  public static String masked(String message) {
    return Parts.masked(message);
  }

  public static String title(Event event) {
    String manual = event.data().path("@stack").path("title").textValue();
    return Text.cut(
        maskedTitle(manual != null ? manual.strip() : automaticTitle(event)), MAX_TITLE_CHARS);
  }

  /** Without its e-mail addresses, since a stack outlives its events and their erasure. */
  public static String maskedTitle(String title) {
    return maskAddresses(title, MAX_TITLE_CHARS);
  }

  /**
   * The signature that decides the stack. An address in a message is a particular of one
   * occurrence, but in any other part, such as a fingerprint, it tells stacks apart.
   */
  public static Signature withMaskedMessage(Signature signature) {
    return signature.parts().containsKey(MESSAGE)
        ? signature.withValues(MESSAGE::equals, Stacking::maskedPart)
        : signature;
  }

  /**
   * Whether a part can hold a value from the running program, and not only a name from its code.
   */
  public static boolean mayHoldValues(String part) {
    return !NAMES_OF_CODE.contains(part);
  }

  /** The signature as its stack stores and shows it, with no address in it. */
  public static Signature shown(Signature signature) {
    return signature.withValues(Stacking::mayHoldValues, Stacking::maskedPart);
  }

  private static String maskedPart(String value) {
    return maskAddresses(value, Parts.MAX_MESSAGE_CHARS);
  }

  private static String maskAddresses(String text, int cutLength) {
    // A cut gives way by one character, rather than split a surrogate pair.
    return text.length() >= cutLength - 1
        ? EmailAddresses.maskInCut(text)
        : EmailAddresses.mask(text);
  }

  /** The key of {@code data} that holds the event's error, if it has one. */
  public static @Nullable String errorKey(JsonNode data) {
    return data.has("@error") ? "@error" : data.has("@simple_error") ? "@simple_error" : null;
  }

  private static String automaticTitle(Event event) {
    return switch (event.type()) {
      case "error" -> {
        JsonNode error = event.data().path(firstOf(errorKey(event.data()), "@error"));
        String fallback = firstOf(event.message(), error.path("type").asText("Unknown Error"));
        yield error.path("message").asText(fallback).strip();
      }
      case "log" -> firstOf(event.source(), "(Global)");
      case "usage", "404" -> firstOf(event.source(), "(Unknown)");
      case "session" -> "Session Start";
      case "sessionend" -> "Session End";
      default -> firstOf(event.message(), firstOf(event.source(), event.type() + " Event"));
    };
  }

  private static String firstOf(@Nullable String preferred, String otherwise) {
    return preferred != null ? preferred : otherwise;
  }
}
