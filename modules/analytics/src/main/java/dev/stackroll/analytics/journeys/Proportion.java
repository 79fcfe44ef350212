package dev.stackroll.analytics.journeys;

/**
 * A rate, and how many independent trials it is as certain as.
 *
 * @param trials need not be whole
 */
record Proportion(double rate, double trials) {
  /**
   * Gives an end of Wilson's score interval, which holds for rates near 0 and 1 too. The sign of
   * {@code z} picks the end.
   */
  double end(double z) {
    if (trials == 0) {
      return z < 0 ? 0 : 1;
    }
    double spread = z * z / trials;
    return (rate
            + spread / 2
            + z * Math.sqrt(Math.max(0, rate * (1 - rate)) / trials + spread / (4 * trials)))
        / (1 + spread);
  }

  /** Gives an end of Newcombe's interval for this rate less the other. */
  double endOfDifference(Proportion other, double z) {
    return rate
        - other.rate
        + Math.copySign(Math.hypot(end(z) - rate, other.end(-z) - other.rate), z);
  }
}
