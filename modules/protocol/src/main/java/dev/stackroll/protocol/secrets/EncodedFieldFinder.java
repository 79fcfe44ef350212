package dev.stackroll.protocol.secrets;

import static dev.stackroll.protocol.secrets.SecretKeys.Sensitivity.HARMLESS;

import dev.stackroll.protocol.secrets.SecretKeys.Sensitivity;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Finds secret fields in the formats that put more than a separator between a key and its value.
 * Each method returns the position up to which it has dealt with the text, or zero.
 */
final class EncodedFieldFinder {
  /** A body that was printed as a literal has its line breaks escaped. */
  private static final String LINE_BREAK = "(?:\\r?\\n|(?:\\\\{1,4}+r)?\\\\{1,4}+n)";

  private static final Pattern PART_HEADERS =
      Pattern.compile(
          "\\\\{0,3}+\"([^\"\\\\\\r\\n]{1,64}+)\\\\{0,3}+\"(?:; filename=[^\\r\\n\\\\]{0,200}+)?"
              + ("(?:" + LINE_BREAK + "(?i:content-)[^\\r\\n\\\\]{1,100}+){0,3}+")
              + LINE_BREAK
              + LINE_BREAK);
  private static final Pattern BOUNDARY = Pattern.compile(LINE_BREAK + "--");

  private static final Pattern PHP_VALUE =
      Pattern.compile(";(?:i:(\\d++)|s:\\d{1,9}+:\\\\{0,3}+\")");
  private static final Pattern END_OF_PHP_TEXT = Pattern.compile("\\\\{0,3}+\"(?:;|\\z)");

  private EncodedFieldFinder() {}

  /** The search starts just after {@code name=} in a multipart body. */
  static int inMultipart(String text, int start, SecretKeys keys, SecretSpans spans) {
    Matcher headers = PART_HEADERS.matcher(text).region(start, text.length());
    Sensitivity sensitivity = headers.lookingAt() ? keys.sensitivityOf(headers.group(1)) : HARMLESS;
    return sensitivity == HARMLESS
        ? 0
        : hideUpTo(BOUNDARY, text, headers.end(), sensitivity, spans);
  }

  /** PHP's {@code serialize} writes a field as {@code "password";s:3:"abc"}. */
  static int inPhpSerialized(
      String text, int semicolon, Sensitivity sensitivity, SecretSpans spans) {
    Matcher value = PHP_VALUE.matcher(text).region(semicolon, text.length());
    if (sensitivity == HARMLESS || !value.lookingAt()) {
      return 0;
    }
    return value.group(1) == null
        ? hideUpTo(END_OF_PHP_TEXT, text, value.end(), sensitivity, spans)
        : spans.hideValue(sensitivity, value.start(1), value.end(1));
  }

  /** A text that was cut has lost its ending, so the value then runs to the end of the text. */
  private static int hideUpTo(
      Pattern ending, String text, int start, Sensitivity sensitivity, SecretSpans spans) {
    Matcher end = ending.matcher(text);
    return spans.hideValue(sensitivity, start, end.find(start) ? end.start() : text.length());
  }
}
