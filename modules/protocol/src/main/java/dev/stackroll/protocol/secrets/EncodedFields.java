package dev.stackroll.protocol.secrets;

import dev.stackroll.protocol.secrets.SecretKeys.Kind;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Finds secret fields in the formats that put more than a separator between a key and its value.
 * Each method gives the position up to which it has dealt with the text, or zero.
 */
final class EncodedFields {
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

  private EncodedFields() {}

  /** Takes the position after {@code name=} in a multipart body. */
  static int inMultipart(String text, int start, SecretKeys keys, Findings findings) {
    Matcher headers = PART_HEADERS.matcher(text).region(start, text.length());
    Kind kind = headers.lookingAt() ? keys.kindOf(headers.group(1)) : Kind.HARMLESS;
    return kind == Kind.HARMLESS ? 0 : takeUpTo(BOUNDARY, text, headers.end(), kind, findings);
  }

  /** Takes the semicolon in what PHP's {@code serialize} writes: {@code "password";s:3:"abc"}. */
  static int inPhpSerialized(String text, int semicolon, Kind kind, Findings findings) {
    Matcher value = PHP_VALUE.matcher(text).region(semicolon, text.length());
    if (kind == Kind.HARMLESS || !value.lookingAt()) {
      return 0;
    }
    return value.group(1) == null
        ? takeUpTo(END_OF_PHP_TEXT, text, value.end(), kind, findings)
        : findings.take(kind, value.start(1), value.end(1));
  }

  /** A text that was cut has lost its ending. */
  private static int takeUpTo(
      Pattern ending, String text, int start, Kind kind, Findings findings) {
    Matcher end = ending.matcher(text);
    return findings.take(kind, start, end.find(start) ? end.start() : text.length());
  }
}
