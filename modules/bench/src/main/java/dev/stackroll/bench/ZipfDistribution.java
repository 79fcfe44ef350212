package dev.stackroll.bench;

import java.util.Arrays;
import java.util.random.RandomGenerator;

/** Draws ranks from 0, where rank n is n + 1 times as rare as the first, raised to a power. */
public final class ZipfDistribution {
  private final double[] cumulative;

  public ZipfDistribution(int ranks, double power) {
    cumulative = new double[ranks];
    Arrays.setAll(cumulative, rank -> Math.pow(rank + 1, -power));
    Arrays.parallelPrefix(cumulative, Double::sum);
  }

  public int draw(RandomGenerator random) {
    int found =
        Arrays.binarySearch(cumulative, random.nextDouble(cumulative[cumulative.length - 1]));
    return Math.max(found, -found - 1);
  }
}
