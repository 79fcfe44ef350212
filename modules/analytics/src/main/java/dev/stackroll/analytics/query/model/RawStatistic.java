package dev.stackroll.analytics.query.model;

import static java.util.Objects.requireNonNull;

import com.carrotsearch.hppc.LongHashSet;
import com.carrotsearch.hppc.LongLongHashMap;
import java.math.BigDecimal;
import java.util.Arrays;
import java.util.Comparator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A number that no rollup row holds, and that is gathered from raw events. */
public sealed interface RawStatistic extends Metric.Reading {

  /** Starts gathering for one cell. */
  Gatherer start();

  @Override
  default double of(ResultCell cell, String valueName, @Nullable String currency) {
    Gatherer gatherer = cell.gathererOf(this, currency);
    return gatherer == null ? Double.NaN : gatherer.result();
  }

  @Override
  default boolean isAmount() {
    return this instanceof CountBetween || this instanceof Distinct;
  }

  /**
   * Something that occurred so many times, between two instants in milliseconds.
   *
   * @param key an id, the hash of a text, or the bits of a number
   */
  record Sample(long key, long times, long first, long last) {
    static Sample ofNumber(double number, long times) {
      return new Sample(Double.doubleToLongBits(number), times, 0, 0);
    }

    double number() {
      return Double.longBitsToDouble(key);
    }
  }

  /** A gatherer gives the same result in any order of samples. */
  interface Gatherer {
    void add(Sample sample);

    double result();

    /** Gives samples that stand for all that it has gathered, so that another can add them. */
    Stream<Sample> samples();

    /** Estimates the heap that it holds. */
    default long bytes() {
      return 0;
    }
  }

  record Percentile(BigDecimal percent) implements RawStatistic {
    @Override
    public Gatherer start() {
      return new PercentileGatherer(percent);
    }
  }

  /** Counts the numbers from {@code low} up to, but not including, {@code high}. */
  record CountBetween(double low, double high) implements RawStatistic {
    @Override
    public Gatherer start() {
      return new Gatherer() {
        private long count;

        @Override
        public void add(Sample sample) {
          count += sample.number() >= low && sample.number() < high ? sample.times() : 0;
        }

        @Override
        public double result() {
          return (double) count;
        }

        @Override
        public Stream<Sample> samples() {
          return Stream.of(Sample.ofNumber(low, count));
        }
      };
    }
  }

  /** The first or last number in time. Of those at one instant, the smaller is first. */
  record FirstOrLast(boolean last) implements RawStatistic {
    @Override
    public Gatherer start() {
      Comparator<Sample> order =
          Comparator.<Sample>comparingLong(last ? Sample::last : Sample::first)
              .thenComparingDouble(Sample::number);
      return new Gatherer() {
        private @Nullable Sample best;

        @Override
        public void add(Sample sample) {
          if (best == null || order.compare(sample, best) > 0 == last) {
            best = sample;
          }
        }

        @Override
        public double result() {
          return requireNonNull(best).number();
        }

        @Override
        public Stream<Sample> samples() {
          return Stream.ofNullable(best);
        }
      };
    }
  }

  record Distinct() implements RawStatistic {
    @Override
    public Gatherer start() {
      return new DistinctKeys();
    }
  }

  /** Counts the keys whose times, some of which are negative, add up to more than zero. */
  record Remaining() implements RawStatistic {
    @Override
    public Gatherer start() {
      return new RemainingKeys();
    }
  }

  /** A gatherer that can tell the keys which it counts. */
  interface KeyGatherer extends Gatherer {
    LongHashSet keys();

    @Override
    default double result() {
      return keys().size();
    }
  }

  final class RemainingKeys implements KeyGatherer {
    private final LongLongHashMap times = new LongLongHashMap();

    @Override
    public void add(Sample sample) {
      times.addTo(sample.key(), sample.times());
    }

    @Override
    public LongHashSet keys() {
      return LongHashSet.from(
          samples().filter(sample -> sample.times() > 0).mapToLong(Sample::key).toArray());
    }

    @Override
    public Stream<Sample> samples() {
      return Arrays.stream(times.keys().toArray())
          .mapToObj(key -> new Sample(key, times.get(key), 0, 0));
    }

    @Override
    public long bytes() {
      return 2L * times.keys.length * Long.BYTES;
    }
  }

  final class DistinctKeys implements KeyGatherer {
    private final LongHashSet all = new LongHashSet();

    @Override
    public void add(Sample sample) {
      all.add(sample.key());
    }

    @Override
    public LongHashSet keys() {
      return all;
    }

    @Override
    public Stream<Sample> samples() {
      return Arrays.stream(all.toArray()).mapToObj(key -> new Sample(key, 1, 0, 0));
    }

    @Override
    public long bytes() {
      return (long) all.keys.length * Long.BYTES;
    }
  }
}
