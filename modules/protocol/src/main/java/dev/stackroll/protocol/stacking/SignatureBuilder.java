package dev.stackroll.protocol.stacking;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.hash.Hashing;
import dev.stackroll.model.Signature;
import dev.stackroll.model.Text;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Collects the parts of a signature. Empty values are left out, and long ones are shortened. */
final class SignatureBuilder {
  private static final int MAX_VALUE_CHARS = 1_000;
  private static final int DIGEST_CHARS = 40;

  /** A message's opening says what failed, while its tail mostly differs between occurrences. */
  static final int MAX_MESSAGE_CHARS = 500;

  /** This matches a UUID, or a word with a digit and the rest of its decimal, time or address. */
  private static final Pattern NUMBER_OR_ID =
      Pattern.compile(
          "(?<!\\p{Alnum})(?:\\p{XDigit}{8}(?:-\\p{XDigit}{4}){3}-\\p{XDigit}{12}"
              + "|\\p{Alpha}*+\\d\\p{Alnum}*+(?:[.,:]\\d\\p{Alnum}*+){0,8})");

  private final Map<String, String> parts = new LinkedHashMap<>();

  void add(String name, @Nullable String value) {
    if (value != null && !value.isBlank()) {
      parts.put(name, value.length() <= MAX_VALUE_CHARS ? value : shortened(value));
    }
  }

  /** Adds a message without what differs from one occurrence to the next. */
  void addMessage(@Nullable String message) {
    if (message != null) {
      add(Stacking.MESSAGE, Stacking.maskNumbers(message));
    }
  }

  static String withoutNumbers(String text) {
    return NUMBER_OR_ID.matcher(text).replaceAll("#");
  }

  boolean isEmpty() {
    return parts.isEmpty();
  }

  Signature build() {
    return new Signature(parts);
  }

  /** The digest keeps apart two values that differ only after the cut. */
  private static String shortened(String value) {
    return Text.truncate(value, MAX_VALUE_CHARS - DIGEST_CHARS - 1) + "…" + digest(value);
  }

  static String digest(String text) {
    return Hashing.sha256().hashString(text, UTF_8).toString().substring(0, DIGEST_CHARS);
  }
}
