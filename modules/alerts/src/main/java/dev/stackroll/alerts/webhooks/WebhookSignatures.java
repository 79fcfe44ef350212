package dev.stackroll.alerts.webhooks;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.hash.Hashing;
import java.security.SecureRandom;
import java.time.Instant;
import java.util.Base64;
import java.util.Map;

/** Signs messages by the symmetric scheme of the Standard Webhooks specification. */
public final class WebhookSignatures {
  private static final String SECRET_PREFIX = "whsec_";
  private static final int SECRET_BYTES = 32;
  private static final SecureRandom RANDOM = new SecureRandom();

  private WebhookSignatures() {}

  static String newSecret() {
    byte[] key = new byte[SECRET_BYTES];
    RANDOM.nextBytes(key);
    return SECRET_PREFIX + Base64.getEncoder().encodeToString(key);
  }

  public static Map<String, String> headers(String secret, String id, Instant now, byte[] body) {
    String timestamp = Long.toString(now.getEpochSecond());
    byte[] signature =
        Hashing.hmacSha256(Base64.getDecoder().decode(secret.substring(SECRET_PREFIX.length())))
            .newHasher()
            .putString(id + "." + timestamp + ".", UTF_8)
            .putBytes(body)
            .hash()
            .asBytes();
    return Map.of(
        "webhook-id", id,
        "webhook-timestamp", timestamp,
        "webhook-signature", "v1," + Base64.getEncoder().encodeToString(signature));
  }
}
