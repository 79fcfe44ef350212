package dev.stackroll.analytics.query.model;

import com.google.common.collect.Maps;
import dev.stackroll.rollup.analytics.Contribution;
import dev.stackroll.rollup.analytics.Measures;
import dev.stackroll.rollup.analytics.Sum;
import dev.stackroll.rollup.analytics.VisitorSketch;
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

  public static List<Sum> sumsOf(Contribution.Kind kind) {
    return switch (kind) {
      case EVENT -> List.of(Sum.EVENTS);
      case SESSION ->
          List.of(Sum.SESSIONS, Sum.BOUNCES, Sum.DURATION_MILLIS, Sum.SESSION_PAGEVIEWS);
      case FLOW -> List.of(Sum.ENTRANCES, Sum.EXITS);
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
    return Math.min(estimatedVisitors(), (double) measures.get(Sum.EVENTS));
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
  public boolean has(Contribution.Kind kind) {
    for (Sum sum : sumsOf(kind)) {
      if (measures.get(sum) != 0) {
        return true;
      }
    }
    return false;
  }

  public boolean isEmpty() {
    return gatherers.isEmpty()
        && !has(Contribution.Kind.EVENT)
        && !has(Contribution.Kind.SESSION)
        && !has(Contribution.Kind.FLOW);
  }
}
