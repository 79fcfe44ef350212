package dev.stackroll.protocol.sentry;

/**
 * Limits the size of a whole envelope. It may be larger than other posts, because an SDK puts
 * attachments beside the event, and they are skipped without being parsed.
 */
public record EnvelopeLimits(int maxSentBytes, long maxInflatedBytes) {
  /** SDKs send anything up to these sizes, because Sentry accepts it. */
  public static final EnvelopeLimits PROTOCOL = new EnvelopeLimits(20 << 20, 200L << 20);
}
