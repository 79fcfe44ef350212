package dev.stackroll.catalog;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.hash.Hashing;
import io.vertx.core.buffer.Buffer;
import java.security.SecureRandom;
import java.util.HexFormat;

/** Generates and hashes keys, tokens and other secrets. */
public final class Secrets {
  /** The prefix tells a token from a key at a glance, and lets a secret scanner find one. */
  private static final String TOKEN_PREFIX = "srt_";

  private static final int TOKEN_BYTES = 24;

  /** Sentry's SDKs expect 32 hex digits. */
  private static final int KEY_BYTES = 16;

  private static final SecureRandom RANDOM = new SecureRandom();

  private Secrets() {}

  public static String newToken() {
    return TOKEN_PREFIX + randomHex(TOKEN_BYTES);
  }

  /** Gives a secret for a cookie or a one-time link. */
  public static String newSecret() {
    return randomHex(TOKEN_BYTES);
  }

  public static String newKey() {
    return randomHex(KEY_BYTES);
  }

  /** A fast hash is enough, since a token is random and too long to guess. */
  public static byte[] hash(String secret) {
    return Hashing.sha256().hashString(secret, UTF_8).asBytes();
  }

  public static Buffer hashParameter(String secret) {
    return Buffer.buffer(hash(secret));
  }

  private static String randomHex(int length) {
    byte[] bytes = new byte[length];
    RANDOM.nextBytes(bytes);
    return HexFormat.of().formatHex(bytes);
  }
}
