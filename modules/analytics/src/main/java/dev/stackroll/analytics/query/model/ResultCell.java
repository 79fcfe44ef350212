package dev.stackroll.analytics.query.model;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Maps;
import dev.stackroll.model.analytics.EventCurrency;
import dev.stackroll.rollup.measures.HitContribution;
import dev.stackroll.rollup.measures.Measures;
import dev.stackroll.rollup.measures.SumMeasure;
import dev.stackroll.rollup.sketch.VisitorSketch;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What one group adds up to in one bucket, for one sub-query. */
public final class ResultCell {
  /** A merged sketch may count more than its parts did. This is eight standard errors. */
  private static final double ESTIMATE_MARGIN = 1.05;

  private static final int GATHERER_BYTES = 256;

  private final Measures measures = new Measures();
  private final boolean isCeiling;

  /** These visitors came as a plain number, and are not in the sketch. */
  private long visitorsWithoutSketch;

  /** These are keyed by currency. Samples that are not money have {@link EventCurrency#NONE}. */
  private final Map<String, Map<RawStatistic, RawStatistic.Gatherer>> gatherers = new TreeMap<>();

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
  public long gather(
      List<RawStatistic> statistics, String currency, List<RawStatistic.Sample> samples) {
    long grown = gatherers.containsKey(currency) ? 0 : (long) GATHERER_BYTES * statistics.size();
    Map<RawStatistic, RawStatistic.Gatherer> ofCurrency =
        gatherers.computeIfAbsent(currency, absent -> Maps.toMap(statistics, RawStatistic::start));
    for (RawStatistic.Gatherer gatherer : ofCurrency.values()) {
      grown -= gatherer.bytes();
      samples.forEach(gatherer::add);
      grown += gatherer.bytes();
    }
    return grown;
  }

  /** A null currency stands for all of them together. */
  public RawStatistic.@Nullable Gatherer gathererOf(
      RawStatistic statistic, @Nullable String currency) {
    if (currency != null) {
      return gatherers.getOrDefault(currency, Map.of()).get(statistic);
    }
    List<RawStatistic.Gatherer> parts =
        gatherers.values().stream().map(each -> requireNonNull(each.get(statistic))).toList();
    if (parts.size() <= 1) {
      return parts.isEmpty() ? null : parts.get(0);
    }
    RawStatistic.Gatherer merged = statistic.start();
    parts.stream().flatMap(RawStatistic.Gatherer::samples).forEach(merged::add);
    return merged;
  }

  /** Lists the currencies of the value's sums, or of the samples if the cell gathers any. */
  public Stream<String> currenciesOf(String valueName) {
    return gatherers.isEmpty()
        ? measures.values().currenciesOf(valueName)
        : gatherers.keySet().stream();
  }

  public Measures measures() {
    return measures;
  }

  /** An estimate may exceed the exact count of its events, which the true number cannot. */
  double visitors() {
    return Math.min(estimatedVisitors(), (double) measures.get(SumMeasure.EVENTS));
  }

  private double estimatedVisitors() {
    long visitors = visitorsWithoutSketch + measures.visitors().count();
    return isCeiling && visitors > VisitorSketch.MAX_EXACT
        ? visitors * ESTIMATE_MARGIN
        : (double) visitors;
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
