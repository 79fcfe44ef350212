package dev.stackroll.protocol;

import dev.stackroll.model.Problem;

/**
 * What one post may hold. Past any of these, the whole post is refused.
 *
 * @param maxDepth how deep its JSON may nest
 * @param maxEvents counts rejected events too, which bounds the reply
 */
public record BodyLimits(long maxInflatedBytes, int maxDepth, int maxEvents) {
  public static final BodyLimits DEFAULT = new BodyLimits(32L << 20, 100, 100_000);

  public BodyLimits {
    if (maxInflatedBytes < 1 || maxDepth < 1 || maxEvents < 1) {
      throw new Problem(Problem.Code.MISCONFIGURED, "Every limit on a body must be at least 1");
    }
  }
}
