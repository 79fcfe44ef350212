package dev.stackroll.search.field;

import static java.math.BigDecimal.ONE;
import static java.math.RoundingMode.CEILING;
import static java.math.RoundingMode.FLOOR;

import dev.stackroll.filter.Match;
import dev.stackroll.model.TimeRange;
import dev.stackroll.search.condition.Condition;
import dev.stackroll.search.schema.Column;
import java.math.BigDecimal;
import java.time.Instant;
import java.util.function.Function;

/** A range with both ends included, whatever its brackets were. It is empty if low exceeds high. */
record ClosedInterval<V extends Comparable<V>>(V low, V high) {
  private static final BigDecimal MAX_LONG = BigDecimal.valueOf(Long.MAX_VALUE);

  Condition on(Column column) {
    return Condition.between(column, low, high);
  }

  <W extends Comparable<W>> ClosedInterval<W> map(Function<V, W> keepingOrder) {
    return new ClosedInterval<>(keepingOrder.apply(low), keepingOrder.apply(high));
  }

  /** Gives epoch milliseconds. A bound names a period, which its bracket takes or leaves whole. */
  static ClosedInterval<Long> ofDates(Match.Range range, TermContext context) {
    Instant start = TimeRange.EARLIEST;
    Instant end = TimeRange.LATEST;
    if (range.lower() != null) {
      TimeRange period = context.period(range.lower());
      start = range.lower().included() ? period.start() : period.end();
    }
    if (range.upper() != null) {
      TimeRange period = context.period(range.upper());
      end = range.upper().included() ? period.end() : period.start();
    }
    return new ClosedInterval<>(start.toEpochMilli(), end.toEpochMilli() - 1);
  }

  static ClosedInterval<Long> ofLongs(Match.Range range, TermContext context) {
    BigDecimal low = MAX_LONG.negate();
    BigDecimal high = MAX_LONG;
    if (range.lower() != null) {
      low = leastFrom(context.number(range.lower()), range.lower().included());
    }
    if (range.upper() != null) {
      high = leastFrom(context.number(range.upper()).negate(), range.upper().included()).negate();
    }
    return new ClosedInterval<>(low, high)
        .map(number -> number.min(MAX_LONG).max(MAX_LONG.negate()).longValueExact());
  }

  static ClosedInterval<Double> ofDoubles(Match.Range range, TermContext context) {
    double low = -Double.MAX_VALUE;
    double high = Double.MAX_VALUE;
    if (range.lower() != null) {
      low = leastFrom(context.number(range.lower()).doubleValue(), range.lower().included());
    }
    if (range.upper() != null) {
      high = -leastFrom(-context.number(range.upper()).doubleValue(), range.upper().included());
    }
    // Adding zero turns -0.0 into 0.0. An infinite end is left only where the interval is empty.
    return new ClosedInterval<>(
        Math.max(low, -Double.MAX_VALUE) + 0.0, Math.min(high, Double.MAX_VALUE) + 0.0);
  }

  private static BigDecimal leastFrom(BigDecimal bound, boolean included) {
    return included ? bound.setScale(0, CEILING) : bound.setScale(0, FLOOR).add(ONE);
  }

  private static double leastFrom(double bound, boolean included) {
    return included ? bound : Math.nextUp(bound);
  }
}
