package dev.stackroll.http;

/** The secret that a request presents. */
record Credential(String secret, boolean isCookie) {
  static Credential keyOrToken(String secret) {
    return new Credential(secret, false);
  }

  static Credential cookie(String secret) {
    return new Credential(secret, true);
  }

  /** Leaves out the secret. */
  @Override
  public String toString() {
    return isCookie ? "a cookie" : "a key or token";
  }
}
