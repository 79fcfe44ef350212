package dev.stackroll.protocol.stacking;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.base.Strings;
import dev.stackroll.model.Event;
import dev.stackroll.model.Signature;
import dev.stackroll.model.Text;
import dev.stackroll.model.formats.EmailAddresses;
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
  static final String CODE = "Code";
  static final String ERROR_CODE = "ErrorCode";
  public static final String MESSAGE = "Message";

  /** This key of a log's data holds its message with the slots still empty. */
  public static final String MESSAGE_TEMPLATE = "message_template";

  /** A signature with any of these parts was made from an exception. */
  public static final Set<String> ERROR_PARTS = Set.of(EXCEPTION_TYPE, METHOD, STACK_TRACE);

  private static final Set<String> PARTS_WITHOUT_VALUES = Set.of(METHOD, STACK_TRACE, FILE);

  private static final Set<String> ERROR_LEVELS = Set.of("error", "fatal", "critical");

  private Stacking() {}

  public static StackChoice choose(Event event, GroupingRules rules) {
    String errorKey = errorKey(event.data());
    Blame blame =
        errorKey != null && event.type().equals("error")
            ? Blame.find(event.data().path(errorKey), rules)
            : null;
    Signature automatic =
        blame == null ? signatureWithoutException(event) : ErrorSignature.of(blame, event);
    var manual = new SignatureBuilder();
    for (var part : event.data().path("@stack").path("signature_data").properties()) {
      if (part.getValue().asText().equals(AUTOMATIC)) {
        automatic.parts().forEach(manual::add);
      } else {
        manual.add(part.getKey(), part.getValue().asText());
      }
    }
    Signature signature = manual.isEmpty() ? automatic : manual.build();
    return new StackChoice(
        withoutEmailAddressesInMessage(signature), automatic, StackTitles.of(event, blame));
  }

  /** Returns the title of an event that has no exception. */
  public static String title(Event event) {
    return StackTitles.of(event, null);
  }

  private static Signature signatureWithoutException(Event event) {
    var parts = new SignatureBuilder();
    parts.add("Type", event.type());
    boolean byMessage = isGroupedByMessage(event);
    // One line of code may report from many transactions, which stand in for a missing source.
    if (!byMessage || !event.data().path("transaction").asText().equals(event.source())) {
      parts.add(SOURCE, event.source());
    }
    if (byMessage) {
      parts.addMessage(
          event.data().path(MESSAGE_TEMPLATE).asText(Strings.nullToEmpty(event.message())));
    }
    return parts.build();
  }

  /** Ordinary logs say too many different things for each to have a stack. */
  static boolean isGroupedByMessage(Event event) {
    JsonNode data = event.data();
    return event.type().equals("error")
        || (event.type().equals("log")
            && (data.path(MESSAGE_TEMPLATE).isTextual()
                || ERROR_LEVELS.contains(Text.lower(data.path("@level").asText()))));
  }

  /** A stack outlives its events and their erasure, so its title must hold no address. */
  public static String titleWithoutEmailAddresses(String title) {
    return maskAddresses(title, StackTitles.MAX_CHARS);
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
    return maskAddresses(value, MessageMask.MAX_CHARS);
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
}
