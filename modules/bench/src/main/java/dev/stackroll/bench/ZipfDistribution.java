package dev.stackroll.bench;

import java.util.Arrays;
import java.util.random.RandomGenerator;

/** Draws ranks from 0. Rank n is (n + 1)^power times as rare as rank 0. */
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
