package dev.stackroll.analytics.query.raw;

import dev.stackroll.analytics.query.model.MetricSubject;
import dev.stackroll.analytics.query.model.SampleSource;
import dev.stackroll.analytics.query.plan.SubQuery;
import dev.stackroll.analytics.query.plan.SubQuery.VisitorAccuracy;
import dev.stackroll.model.Text;
import dev.stackroll.model.analytics.Dimensions;
import dev.stackroll.model.analytics.Hit;
import dev.stackroll.model.analytics.RollupDefinition;
import dev.stackroll.rollup.measures.HitContribution;
import dev.stackroll.rollup.measures.HitContribution.Kind;
import dev.stackroll.rollup.measures.SumMeasure;
import dev.stackroll.search.condition.Condition;
import dev.stackroll.search.condition.EsqlStatement;
import dev.stackroll.search.hits.HitColumns;
import dev.stackroll.search.schema.Column;
import dev.stackroll.search.schema.EventColumns;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * One scan of raw events, which expresses a kind of {@link HitContribution} in ES|QL. Each document
 * holds what it did to its session, so every kind is a sum over documents.
 *
 * @param time the column that says when the contribution counts
 * @param sums the ES|QL aggregate for each sum
 * @param sampleSource null unless the scan takes something from each document
 */
public record RawScan(
    Kind kind,
    Column time,
    Condition documents,
    Map<SumMeasure, String> sums,
    boolean countsVisitors,
    @Nullable SampleSource sampleSource) {
  private static final String COUNT_ALL = "COUNT(*)";
  private static final String COUNT_PAGEVIEWS =
      "%s WHERE %s == \"%s\"".formatted(COUNT_ALL, HitColumns.NAME.name(), Hit.PAGEVIEW);

  /** This scan sums nothing. It serves to filter documents and to extract their dimensions. */
  public static final RawScan EVERY_EVENT =
      summing(Kind.EVENT, EventColumns.DATE, Condition.always(), Map.of());

  private static final RawScan SESSIONS =
      summing(
          Kind.SESSION,
          HitColumns.SESSION_START,
          Condition.always(),
          Map.ofEntries(
              Map.entry(SumMeasure.SESSIONS, total(HitColumns.OPENED)),
              Map.entry(SumMeasure.BOUNCES, total(HitColumns.BOUNCES)),
              Map.entry(SumMeasure.DURATION_MILLIS, total(HitColumns.GREW_MILLIS)),
              Map.entry(SumMeasure.SESSION_PAGEVIEWS, COUNT_PAGEVIEWS)));

  private static final RawScan EXITS =
      summing(
          Kind.FLOW,
          EventColumns.DATE,
          Condition.exists(HitColumns.EXIT),
          Map.of(SumMeasure.ENTRANCES, total(HitColumns.OPENED), SumMeasure.EXITS, COUNT_ALL));

  private static final RawScan FORMER_EXITS =
      summing(
          Kind.FLOW,
          HitColumns.FORMER_EXIT_DATE,
          Condition.always(),
          Map.of(SumMeasure.EXITS, "0 - " + COUNT_ALL));

  public static List<RawScan> of(SubQuery query) {
    List<RawScan> scans = new ArrayList<>();
    Condition ofEvent = documentsOf(query.event());
    if (SampleSource.EXITS.equals(query.sampleSource())) {
      return List.of(EXITS.bySession(), FORMER_EXITS.bySession());
    }
    if (query.sampleSource() != null) {
      return List.of(sampling(ofEvent, query.sampleSource()));
    }
    if (query.kinds().contains(Kind.EVENT)) {
      Map<SumMeasure, String> sums = Map.of(SumMeasure.EVENTS, total(HitColumns.WEIGHT));
      boolean visitors = query.visitors() != VisitorAccuracy.UNWANTED;
      scans.add(new RawScan(Kind.EVENT, EventColumns.DATE, ofEvent, sums, visitors, null));
    }
    for (String name : query.valueNames()) {
      scans.add(sampling(ofEvent, new SampleSource(SampleSource.Kind.VALUE, name)));
    }
    if (query.kinds().contains(Kind.SESSION)) {
      scans.add(SESSIONS);
    }
    if (query.kinds().contains(Kind.FLOW)) {
      scans.addAll(List.of(EXITS, FORMER_EXITS));
    }
    return scans;
  }

  public static Condition documentsOf(String event) {
    return switch (event) {
      case RollupDefinition.ANY_STACKED -> Condition.exists(HitColumns.dimension(Dimensions.STACK));
      case MetricSubject.SESSION -> Condition.exists(HitColumns.OPENED);
      default -> Condition.oneOf(HitColumns.NAME, Text.accentForms(event));
    };
  }

  private static RawScan sampling(Condition ofEvent, SampleSource source) {
    boolean byStart = source.equals(SampleSource.SESSIONS_BY_START);
    Column time = byStart ? HitColumns.SESSION_START : EventColumns.DATE;
    Condition documents =
        source.kind() == SampleSource.Kind.VALUE
            ? Condition.all(ofEvent, Condition.exists(HitColumns.VALUES))
            : ofEvent;
    return new RawScan(Kind.EVENT, time, documents, Map.of(), false, source);
  }

  private static RawScan summing(
      Kind kind, Column time, Condition documents, Map<SumMeasure, String> sums) {
    return new RawScan(kind, time, documents, sums, false, null);
  }

  private RawScan bySession() {
    return new RawScan(kind, time, documents, sums, countsVisitors, SampleSource.EXITS);
  }

  private static String total(Column column) {
    return "SUM(" + column.name() + ")";
  }

  Column columnOf(String dimension) {
    if (SampleSource.SESSIONS_BY_START.equals(sampleSource)
        && dimension.equals(Dimensions.RELEASE)) {
      return HitColumns.SESSION_RELEASE;
    }
    return time.equals(HitColumns.FORMER_EXIT_DATE) && Dimensions.OF_PAGE.contains(dimension)
        ? HitColumns.ofFormerExit(dimension)
        : HitColumns.dimension(dimension);
  }

  /** Computes a stored dimension into a new column. */
  public void extract(EsqlStatement statement, String dimension, String into) {
    if (!Dimensions.isCustom(dimension)) {
      statement.pipe("EVAL %s = %s", into, columnOf(dimension).name());
    } else if (readsSessionStamp()) {
      HitColumns.extractStamped(statement, dimension, into);
    } else {
      HitColumns.extract(statement, HitColumns.CUSTOM, dimension, into);
    }
  }

  /** Says whether a custom dimension counts as missing unless the session stamped it. */
  boolean readsSessionStamp() {
    return kind != Kind.EVENT;
  }
}
