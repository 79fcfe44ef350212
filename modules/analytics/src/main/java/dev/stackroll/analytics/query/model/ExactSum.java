package dev.stackroll.analytics.query.model;

import java.math.BigDecimal;
import java.math.MathContext;

/**
 * Adds numbers as decimals, so that subtracting one again leaves no rounding error behind. It skips
 * a NaN, which stands for no value.
 */
public final class ExactSum {
  private BigDecimal sum = BigDecimal.ZERO;
  private int terms;

  /** This counts the terms that were infinite, and have not been taken out again. */
  private int overflows;

  public void add(double term) {
    add(term, 1);
  }

  /** A negative number of times takes the term out again. */
  void add(double term, int times) {
    if (Double.isNaN(term)) {
      return;
    }
    terms += times;
    if (Double.isInfinite(term)) {
      overflows += times;
    } else if (term != 0) {
      sum = sum.add(BigDecimal.valueOf(term).multiply(BigDecimal.valueOf(times)));
    }
  }

  /** Gives NaN if there are no terms. */
  public double total() {
    return dividedBy(1);
  }

  /** Gives NaN if there are no terms. */
  double mean() {
    return dividedBy(terms);
  }

  private double dividedBy(int divisor) {
    if (terms == 0) {
      return Double.NaN;
    }
    return overflows == 0
        ? sum.divide(BigDecimal.valueOf(divisor), MathContext.DECIMAL128).doubleValue()
        : Double.POSITIVE_INFINITY;
  }
}
