package dev.stackroll.protocol.secrets;

import com.google.common.base.CharMatcher;

/** A key as it stands in a text, without its quotes. */
record PairKey(String name, SecretKeys.Kind kind, int start, boolean quoted) {
  private static final int MAX_PATH_CHARS = 200;
  private static final CharMatcher IN_PATH = Chars.allButSpaceAnd("\"'(=,");

  /** A logger such as {@code app.auth} counts by its last part. */
  boolean isNoun() {
    return Prose.isNoun(name.substring(name.lastIndexOf('.') + 1));
  }

  /** Whether it ends a URL or a path, which neither {@code user/password} nor an option does. */
  boolean endsPath(String text) {
    if (!Chars.isAt(text, start - 1, "/@")) {
      return false;
    }
    String before = text.substring(Chars.startOfRun(text, start, IN_PATH, MAX_PATH_CHARS), start);
    return before.contains("://") || (before.length() > 1 && Chars.isAt(before, 0, "/.~"));
  }

  boolean isAuthorization() {
    return SecretKeys.fold(name).endsWith("authorization");
  }

  /** It is empty unless the key follows a word and a space. */
  String wordBefore(String text) {
    return Chars.at(text, start - 1) == ' '
        ? text.substring(Chars.startOfRun(text, start - 1, Chars.LETTER), start - 1)
        : "";
  }
}
