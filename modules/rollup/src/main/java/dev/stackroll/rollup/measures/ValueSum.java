package dev.stackroll.rollup.measures;

import java.math.BigDecimal;
import java.math.MathContext;

/**
 * What the occurrences of one numeric value add up to. The sums are exact decimals, so 0.1 and 0.2
 * make 0.3, nothing overflows, and the order of adding cannot matter.
 */
public record ValueSum(long count, BigDecimal sum, BigDecimal squares, double min, double max) {

  static ValueSum of(double value) {
    BigDecimal exact = BigDecimal.valueOf(value);
    // Adding zero turns -0.0 into 0.0.
    return new ValueSum(1, exact, exact.multiply(exact), value + 0.0, value + 0.0);
  }

  ValueSum plus(ValueSum other) {
    return new ValueSum(
        count + other.count,
        sum.add(other.sum),
        squares.add(other.squares),
        Math.min(min, other.min),
        Math.max(max, other.max));
  }

  public double mean() {
    return sum.divide(BigDecimal.valueOf(count), MathContext.DECIMAL128).doubleValue();
  }

  /** Returns the variance of the population, not of a sample. */
  public BigDecimal variance() {
    BigDecimal n = BigDecimal.valueOf(count);
    return squares
        .multiply(n)
        .subtract(sum.multiply(sum))
        .divide(n.multiply(n), MathContext.DECIMAL128);
  }
}
