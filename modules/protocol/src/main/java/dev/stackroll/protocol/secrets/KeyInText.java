package dev.stackroll.protocol.secrets;

import static dev.stackroll.protocol.secrets.CharScanning.isAnyOfAt;
import static dev.stackroll.protocol.secrets.CharScanning.startOfRun;

import com.google.common.base.CharMatcher;

/** A key as it stands in a text, without its quotes. */
record KeyInText(String name, SecretKeys.Sensitivity sensitivity, int start, boolean quoted) {
  private static final int MAX_PATH_CHARS = 200;
  private static final CharMatcher PATH_CHAR = CharScanning.allButSpaceAnd("\"'(=,");

  /** A logger such as {@code app.auth} counts by its last part. */
  boolean isSecretNoun() {
    return ProseWords.isSecretNoun(name.substring(name.lastIndexOf('.') + 1));
  }

  /** A key may end a URL or a path, which neither {@code user/password} nor an option does. */
  boolean endsPath(String text) {
    if (!isAnyOfAt(text, start - 1, "/@")) {
      return false;
    }
    String before = text.substring(startOfRun(text, start, PATH_CHAR, MAX_PATH_CHARS), start);
    return before.contains("://") || (before.length() > 1 && isAnyOfAt(before, 0, "/.~"));
  }

  boolean isAuthorization() {
    return SecretKeys.fold(name).endsWith("authorization");
  }

  /** The result is empty unless the key follows a word and a space. */
  String wordBefore(String text) {
    return CharScanning.charAt(text, start - 1) == ' '
        ? text.substring(startOfRun(text, start - 1, CharScanning.LETTER), start - 1)
        : "";
  }
}
