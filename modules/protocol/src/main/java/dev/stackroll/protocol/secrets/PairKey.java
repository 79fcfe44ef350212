package dev.stackroll.protocol.secrets;

/** A key as it stands in a text, without its quotes. */
record PairKey(String name, SecretKeys.Kind kind, int start, boolean quoted) {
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
