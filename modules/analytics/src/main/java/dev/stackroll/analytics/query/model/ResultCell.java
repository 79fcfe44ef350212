package dev.stackroll.analytics.query.model;

import com.google.common.collect.Maps;
import dev.stackroll.rollup.measures.HitContribution;
import dev.stackroll.rollup.measures.Measures;
import dev.stackroll.rollup.measures.SumMeasure;
import dev.stackroll.rollup.sketch.VisitorSketch;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What one group adds up to in one bucket, for one sub-query. */
public final class ResultCell {
  /** A merged sketch may count more than its parts did. This is eight standard errors. */
  private static final double ESTIMATE_MARGIN = 1.05;

  private final Measures measures = new Measures();
  private final boolean isCeiling;

  /** These visitors came as a plain number, with no sketch. */
  private long visitorsWithoutSketch;

  private Map<RawStatistic, RawStatistic.Gatherer> gatherers = Map.of();

  /** In a ceiling, the counted visitors may be the same people, so they only bound the truth. */
  public ResultCell(boolean isCeiling) {
    this.isCeiling = isCeiling;
  }

  public static List<SumMeasure> sumsOf(HitContribution.Kind kind) {
    return switch (kind) {
      case EVENT -> List.of(SumMeasure.EVENTS);
      case SESSION ->
          List.of(
              SumMeasure.SESSIONS,
              SumMeasure.BOUNCES,
              SumMeasure.DURATION_MILLIS,
              SumMeasure.SESSION_PAGEVIEWS);
      case FLOW -> List.of(SumMeasure.ENTRANCES, SumMeasure.EXITS);
    };
  }

  public void add(Measures more, long countedVisitors) {
    measures.add(more);
    visitorsWithoutSketch += countedVisitors;
  }

  /** Returns the number of bytes by which the cell grew. */
  public long gather(List<RawStatistic> statistics, List<RawStatistic.Sample> samples) {
    if (gatherers.isEmpty()) {
      gatherers = Maps.toMap(statistics, RawStatistic::start);
    }
    long grown = 0;
    for (RawStatistic.Gatherer gatherer : gatherers.values()) {
      grown -= gatherer.bytes();
      samples.forEach(gatherer::add);
      grown += gatherer.bytes();
    }
    return grown;
  }

  public RawStatistic.@Nullable Gatherer gathererOf(RawStatistic statistic) {
    return gatherers.get(statistic);
  }

  public Measures measures() {
    return measures;
  }

  /** An estimate may exceed the exact count of its events, which the true number cannot. */
  double visitors() {
    return Math.min(estimatedVisitors(), (double) measures.get(SumMeasure.EVENTS));
  }

  private double estimatedVisitors() {
    if (visitorsWithoutSketch == 0) {
      return (double) measures.visitors().count();
    }
    return isCeiling && visitorsWithoutSketch > VisitorSketch.MAX_EXACT
        ? visitorsWithoutSketch * ESTIMATE_MARGIN
        : (double) visitorsWithoutSketch;
  }

  /** Sums that cancel out are no data, whichever source gave them. */
  public boolean has(HitContribution.Kind kind) {
    for (SumMeasure sum : sumsOf(kind)) {
      if (measures.get(sum) != 0) {
        return true;
      }
    }
    return false;
  }

  public boolean isEmpty() {
    return gatherers.isEmpty()
        && !has(HitContribution.Kind.EVENT)
        && !has(HitContribution.Kind.SESSION)
        && !has(HitContribution.Kind.FLOW);
  }
}
