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

/** Times reads against each other. Each round runs each read once, alone, in a new order. */
public final class InterleavedTiming {
  /** The median and the 95th percentile of some times, in milliseconds. */
  public record Timing(double median, double p95) {
    public static Timing of(List<Double> millis) {
      return new Timing(
          Quantiles.median().compute(millis), Quantiles.percentiles().index(95).compute(millis));
    }

    public static double ratioOfMedians(Map<String, Timing> timings, String one, String other) {
      return requireNonNull(timings.get(one)).median()
          / requireNonNull(timings.get(other)).median();
    }

    public static double secondsSince(long nanoTime) {
      return (System.nanoTime() - nanoTime) / 1e9;
    }
  }

  private final Map<String, Supplier<Future<?>>> reads = new LinkedHashMap<>();

  public void add(String name, Supplier<Future<?>> read) {
    reads.put(name, read);
  }

  /** Each read gets the same time, since Elasticsearch's JIT needs thousands of short reads. */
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
