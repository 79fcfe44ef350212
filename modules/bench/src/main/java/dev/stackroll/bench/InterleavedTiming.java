package dev.stackroll.bench;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Maps;
import com.google.common.math.Quantiles;
import io.vertx.core.Future;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.Supplier;

/**
 * Times reads against each other: one at a time, once each in a round, in a new order each round.
 */
public final class InterleavedTiming {
  /** In milliseconds. */
  public record Timing(double median, double p95) {
    public static Timing of(List<Double> millis) {
      return new Timing(
          Quantiles.median().compute(millis), Quantiles.percentiles().index(95).compute(millis));
    }
  }

  private final Map<String, Supplier<Future<?>>> reads = new LinkedHashMap<>();

  public void add(String name, Supplier<Future<?>> read) {
    reads.put(name, read);
  }

  /**
   * Gives each read the same time, since the engine's JIT needs thousands of runs of a short one.
   */
  public void warmUp(Duration each) {
    for (var read : reads.values()) {
      long end = System.nanoTime() + each.toNanos();
      do {
        read.get().await();
      } while (System.nanoTime() < end);
    }
  }

  public Map<String, Timing> run(int rounds) {
    Map<String, List<Double>> millis = new LinkedHashMap<>();
    reads.keySet().forEach(name -> millis.put(name, new ArrayList<>()));
    var order = new ArrayList<>(reads.entrySet());
    Random random = new Random(1);
    for (int round = 0; round < rounds; round++) {
      Collections.shuffle(order, random);
      for (var read : order) {
        long start = System.nanoTime();
        read.getValue().get().await();
        requireNonNull(millis.get(read.getKey())).add((System.nanoTime() - start) / 1e6);
      }
    }
    return ImmutableMap.copyOf(Maps.transformValues(millis, Timing::of));
  }
}
