package dev.stackroll.server.demo;

import com.google.common.collect.Lists;
import java.util.List;
import java.util.SplittableRandom;

/** Draws random numbers from a seed. Seeds that are close give unrelated draws. */
final class DemoRandom {
  /** Something that is drawn as often as its weight says. */
  interface Weighted {
    int weight();
  }

  private final SplittableRandom random;

  DemoRandom(long seed) {
    random = new SplittableRandom(seed);
  }

  boolean chance(double probability) {
    return random.nextDouble() < probability;
  }

  int below(int bound) {
    return random.nextInt(bound);
  }

  double between(double low, double high) {
    return random.nextDouble(low, high);
  }

  /** Rounds up or down, so that the average is kept. */
  int about(double number) {
    return (int) (number + random.nextDouble());
  }

  <T> T oneOf(List<T> options) {
    return options.get(below(options.size()));
  }

  <T extends Weighted> T weighted(List<T> options) {
    return options.get(index(Lists.transform(options, Weighted::weight)));
  }

  int index(List<Integer> weights) {
    int ticket = below(weights.stream().mapToInt(Integer::intValue).sum());
    int index = 0;
    while (ticket >= weights.get(index)) {
      ticket -= weights.get(index++);
    }
    return index;
  }
}
