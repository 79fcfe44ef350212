package dev.stackroll.protocol.secrets;

import com.google.common.base.Splitter;
import java.util.regex.Pattern;

/** Recognises the name of an error: an exception's class, an errno or an error code. */
final class ErrorNames {
  private static final int MAX_CHARS = 100;

  private static final Pattern EXCEPTION =
      Pattern.compile("(?:\\w++(?:\\.|::|\\\\))*+[A-Z]\\w*(?:Exception|Error)");

  /** The families are spelled out, because a password may be any word that starts with an E. */
  private static final Pattern ERRNO =
      Pattern.compile(
          "E(?:ACCES|ADDR|AGAIN|AI_|BUSY|CONN|EXIST|HOST|INVAL|ISDIR|MFILE|NET|NO(?!R|U)|PERM|PIPE"
              + "|PROTO|ROFS|TIMEDOUT)[A-Z]*+");

  /** Random letters seldom fall into words of two letters or more. */
  private static final Pattern JOINED_WORDS =
      Pattern.compile("(?:(?:[A-Za-z][a-z]{1,14}+|[A-Z]{2,14}(?![a-z]))[_./:-]{0,2}+)++");

  private static final Pattern SNAKE_CASE =
      Pattern.compile("[a-z]{2,14}+(?:_[a-z]{2,14}+)++|[A-Z]{2,14}+(?:_[A-Z]{2,14}+)++");

  private static final Splitter WORDS = Splitter.on(SecretKeys.BETWEEN_WORDS).omitEmptyStrings();

  private ErrorNames() {}

  /** The name must itself say that it is an error's, as {@code invalid_grant} does. */
  static boolean isErrorName(String name) {
    return name.length() < MAX_CHARS
        && (EXCEPTION.matcher(name).matches()
            || ERRNO.matcher(name).matches()
            || (JOINED_WORDS.matcher(name).matches()
                && WORDS.splitToStream(name).anyMatch(ProseWords::isErrorWord)));
  }

  /** The name need only be spelled like an error code, as {@code slow_down} is. */
  static boolean isSpelledAsCode(String name) {
    return name.length() < MAX_CHARS && SNAKE_CASE.matcher(name).matches();
  }
}
