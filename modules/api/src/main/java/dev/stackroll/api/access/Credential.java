package dev.stackroll.api.access;

/** The secret that a request presents. */
public record Credential(String secret, boolean isCookie) {
  public static Credential keyOrToken(String secret) {
    return new Credential(secret, false);
  }

  public static Credential cookie(String secret) {
    return new Credential(secret, true);
  }

  /** The secret must not reach a log. */
  @Override
  public String toString() {
    return isCookie ? "a cookie" : "a key or token";
  }
}
