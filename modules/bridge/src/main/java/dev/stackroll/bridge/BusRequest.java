package dev.stackroll.bridge;

import com.google.common.base.CharMatcher;
import com.google.common.collect.ImmutableMap;
import dev.stackroll.api.Refusal;
import dev.stackroll.client.BusHeaders;
import dev.stackroll.model.Problem;
import dev.stackroll.model.Text;
import org.jspecify.annotations.Nullable;

/**
 * One request on the event bus.
 *
 * @param projectId the id that an HTTP route would have in its path
 * @param body the route's body, or its parameters as a JSON object. It is not copied.
 * @param ticket the name by which the sender may abandon an analytics query
 */
@SuppressWarnings("ArrayRecordComponent") // Bodies are large, read once and never compared.
record BusRequest(
    BusOperation operation,
    @Nullable String projectId,
    @Nullable String idempotencyKey,
    byte[] body,
    @Nullable String senderAddress,
    String ticket) {
  private static final ImmutableMap<String, String> HEADER_BY_LETTERS =
      ImmutableMap.of(
          "project", BusHeaders.PROJECT_ID,
          "projectid", BusHeaders.PROJECT_ID,
          "idempotencykey", BusHeaders.IDEMPOTENCY_KEY);

  /** Only other spellings of our own headers count, since tracers add headers of theirs. */
  static boolean isMisspelt(String header) {
    String meant = meant(header);
    return meant != null && !meant.equals(header);
  }

  /** To ignore such a header would widen a read to every project, or let a retry count twice. */
  static Problem misspelt(String header) {
    return Refusal.invalidRequest(
        "The header %s is unknown. Spell it %s.".formatted(Text.quoted(header), meant(header)));
  }

  private static @Nullable String meant(String header) {
    return HEADER_BY_LETTERS.get(CharMatcher.inRange('a', 'z').retainFrom(Text.lower(header)));
  }
}
