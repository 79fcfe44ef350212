package dev.stackroll.analytics.query;

import static java.util.Objects.requireNonNull;

import dev.stackroll.rollup.analytics.Contribution;
import dev.stackroll.rollup.analytics.Sum;
import dev.stackroll.rollup.analytics.ValueSum;
import java.math.MathContext;
import java.util.EnumSet;

/** A number that can be read straight from merged measures. */
enum Figure implements Metric.Reading {
  EVENTS(Contribution.Kind.EVENT),
  VISITORS(Contribution.Kind.EVENT),
  SESSIONS(Contribution.Kind.SESSION),
  BOUNCES(Contribution.Kind.SESSION),
  SESSION_DURATION(Contribution.Kind.SESSION),
  SESSION_PAGEVIEWS(Contribution.Kind.SESSION),
  ENTRANCES(Contribution.Kind.FLOW),
  EXITS(Contribution.Kind.FLOW),
  SUM(Contribution.Kind.EVENT),
  AVG(Contribution.Kind.EVENT),
  MIN(Contribution.Kind.EVENT),
  MAX(Contribution.Kind.EVENT),
  COUNT(Contribution.Kind.EVENT),
  STDDEV(Contribution.Kind.EVENT),
  VARIANCE(Contribution.Kind.EVENT);

  private static final double MILLIS_PER_SECOND = 1_000;

  final Contribution.Kind kind;

  Figure(Contribution.Kind kind) {
    this.kind = kind;
  }

  @Override
  public double of(Cell cell, String valueName) {
    ValueSum value = cell.measures().values().get(valueName);
    if (!cell.has(kind) || (value == null && !valueName.isEmpty())) {
      return Double.NaN;
    }
    return switch (this) {
      case EVENTS -> sum(cell, Sum.EVENTS);
      case VISITORS -> cell.visitors();
      case SESSIONS -> sum(cell, Sum.SESSIONS);
      case BOUNCES -> sum(cell, Sum.BOUNCES);
      case SESSION_DURATION -> sum(cell, Sum.DURATION_MILLIS) / MILLIS_PER_SECOND;
      case SESSION_PAGEVIEWS -> sum(cell, Sum.SESSION_PAGEVIEWS);
      case ENTRANCES -> sum(cell, Sum.ENTRANCES);
      case EXITS -> sum(cell, Sum.EXITS);
      case SUM -> requireNonNull(value).sum().doubleValue();
      case AVG -> requireNonNull(value).mean();
      case MIN -> requireNonNull(value).min();
      case MAX -> requireNonNull(value).max();
      case COUNT -> requireNonNull(value).count();
      case STDDEV -> requireNonNull(value).variance().sqrt(MathContext.DECIMAL128).doubleValue();
      case VARIANCE -> requireNonNull(value).variance().doubleValue();
    };
  }

  @Override
  public boolean isAmount() {
    return !EnumSet.of(AVG, MIN, MAX, STDDEV, VARIANCE).contains(this);
  }

  /** A correction can outlive what it corrects, when that has expired or been erased. */
  private static double sum(Cell cell, Sum sum) {
    return (double) Math.max(0, cell.measures().get(sum));
  }
}
