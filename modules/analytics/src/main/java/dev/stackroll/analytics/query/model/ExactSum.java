package dev.stackroll.analytics.query.model;

import java.math.BigDecimal;
import java.math.MathContext;

/** Adds numbers as decimals, so that subtracting one again leaves no rounding error behind. */
public final class ExactSum {
  private BigDecimal sum = BigDecimal.ZERO;

  /** This counts the terms that were not finite, and have not been subtracted again. */
  private int overflows;

  public void add(double term) {
    if (Double.isFinite(term)) {
      sum = sum.add(BigDecimal.valueOf(term));
    } else {
      overflows++;
    }
  }

  void subtract(double term) {
    if (Double.isFinite(term)) {
      sum = sum.subtract(BigDecimal.valueOf(term));
    } else {
      overflows--;
    }
  }

  /** Returns 0 if the quotient is too large for a double. */
  public double dividedBy(int divisor) {
    return overflows == 0
        ? Metric.finite(
            sum.divide(BigDecimal.valueOf(divisor), MathContext.DECIMAL128).doubleValue())
        : 0;
  }
}
