package dev.stackroll.search.field;

import static java.math.BigDecimal.ONE;
import static java.math.RoundingMode.CEILING;
import static java.math.RoundingMode.FLOOR;

import dev.stackroll.filter.Match;
import dev.stackroll.model.TimeRange;
import dev.stackroll.search.condition.Condition;
import dev.stackroll.search.schema.Column;
import java.math.BigDecimal;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** A range with both ends included, whatever its brackets were. Low may exceed high. */
record ClosedInterval<V extends Comparable<V>>(V low, V high) {
  private static final BigDecimal LONG_LIMIT = BigDecimal.valueOf(Long.MAX_VALUE);

  Condition on(Column column) {
    return Condition.between(column, low, high);
  }

  <W extends Comparable<W>> ClosedInterval<W> map(Function<V, W> keepingOrder) {
    return new ClosedInterval<>(keepingOrder.apply(low), keepingOrder.apply(high));
  }

  /** In epoch milliseconds. A bound names a period, which its bracket takes or leaves whole. */
  static ClosedInterval<Long> ofDates(Match.Range range, TermContext context) {
    var low =
        end(
            range.lower(),
            TimeRange.EARLIEST,
            b -> b.included() ? context.period(b).start() : context.period(b).end());
    var past =
        end(
            range.upper(),
            TimeRange.LATEST,
            b -> b.included() ? context.period(b).end() : context.period(b).start());
    return new ClosedInterval<>(low.toEpochMilli(), past.toEpochMilli() - 1);
  }

  static ClosedInterval<Long> ofLongs(Match.Range range, TermContext context) {
    return new ClosedInterval<>(
            end(
                range.lower(),
                LONG_LIMIT.negate(),
                b -> leastFrom(context.number(b), b.included())),
            end(
                range.upper(),
                LONG_LIMIT,
                b -> leastFrom(context.number(b).negate(), b.included()).negate()))
        .map(number -> number.min(LONG_LIMIT).max(LONG_LIMIT.negate()).longValueExact());
  }

  static ClosedInterval<Double> ofDoubles(Match.Range range, TermContext context) {
    double low =
        end(
            range.lower(),
            -Double.MAX_VALUE,
            b -> leastFrom(context.number(b).doubleValue(), b.included()));
    double high =
        end(
            range.upper(),
            Double.MAX_VALUE,
            b -> -leastFrom(-context.number(b).doubleValue(), b.included()));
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

  private static <V> V end(Match.@Nullable Bound bound, V open, Function<Match.Bound, V> read) {
    return bound == null ? open : read.apply(bound);
  }
}
