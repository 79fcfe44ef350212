package dev.stackroll.protocol.body;

import dev.stackroll.model.Problem;

/**
 * A post that exceeds any of these limits is refused whole. Rejected events count towards {@code
 * maxEvents} too, which bounds the reply.
 */
public record BodyLimits(long maxInflatedBytes, int maxDepth, int maxEvents) {
  public static final BodyLimits DEFAULT = new BodyLimits(32L << 20, 100, 100_000);

  public BodyLimits {
    if (maxInflatedBytes < 1 || maxDepth < 1 || maxEvents < 1) {
      throw Problem.misconfigured("Every limit on a body must be at least 1");
    }
  }
}
