package dev.stackroll.analytics.query;

import dev.stackroll.model.analytics.Definition;
import dev.stackroll.model.analytics.Dimensions;
import dev.stackroll.model.analytics.Hit;
import dev.stackroll.rollup.analytics.Contribution;
import dev.stackroll.rollup.analytics.Sum;
import dev.stackroll.search.condition.Condition;
import dev.stackroll.search.condition.Statement;
import dev.stackroll.search.hits.HitColumns;
import dev.stackroll.search.schema.Column;
import dev.stackroll.search.schema.EventColumns;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * One scan of raw events, which expresses a kind of {@link Contribution} in ES|QL. Each document
 * holds what it did to its session, so every kind is a sum over documents.
 *
 * @param time the column that says when the contribution counts
 * @param sums the ES|QL aggregate for each sum
 * @param sampled null unless the scan takes something from each document
 */
record Pass(
    Contribution.Kind kind,
    Column time,
    Condition documents,
    Map<Sum, String> sums,
    SubQuery.Visitors visitors,
    @Nullable Sampled sampled) {
  private static final String COUNT_ALL = "COUNT(*)";

  /** This scan sums nothing. It serves to filter documents and to extract their dimensions. */
  static final Pass EVERY_EVENT =
      new Pass(
          Contribution.Kind.EVENT,
          EventColumns.DATE,
          Condition.always(),
          Map.of(),
          SubQuery.Visitors.UNWANTED,
          null);

  private static final Pass SESSIONS =
      ofSession(
          Contribution.Kind.SESSION,
          HitColumns.SESSION_START,
          Condition.always(),
          Map.of(
              Sum.SESSIONS,
              total(HitColumns.OPENED),
              Sum.BOUNCES,
              total(HitColumns.BOUNCES),
              Sum.DURATION_MILLIS,
              total(HitColumns.GREW_MILLIS),
              Sum.SESSION_PAGEVIEWS,
              "%s WHERE %s == \"%s\"".formatted(COUNT_ALL, HitColumns.NAME.name(), Hit.PAGEVIEW)));

  private static final Pass EXITS =
      ofSession(
          Contribution.Kind.FLOW,
          EventColumns.DATE,
          Condition.exists(HitColumns.EXIT),
          Map.of(Sum.ENTRANCES, total(HitColumns.OPENED), Sum.EXITS, COUNT_ALL));

  private static final Pass FORMER_EXITS =
      ofSession(
          Contribution.Kind.FLOW,
          HitColumns.FORMER_EXIT_DATE,
          Condition.always(),
          Map.of(Sum.EXITS, "0 - " + COUNT_ALL));

  static List<Pass> of(SubQuery query) {
    List<Pass> scans = new ArrayList<>();
    Condition ofEvent = named(query.event());
    if (query.sampled() != null) {
      return List.of(sampling(ofEvent, query.sampled()));
    }
    if (query.kinds().contains(Contribution.Kind.EVENT)) {
      scans.add(
          new Pass(
              Contribution.Kind.EVENT,
              EventColumns.DATE,
              ofEvent,
              Map.of(Sum.EVENTS, total(HitColumns.WEIGHT)),
              query.visitors(),
              null));
    }
    for (String name : query.valueNames()) {
      scans.add(sampling(ofEvent, new Sampled(Sampled.Kind.VALUE, name)));
    }
    if (query.kinds().contains(Contribution.Kind.SESSION)) {
      scans.add(SESSIONS);
    }
    if (query.kinds().contains(Contribution.Kind.FLOW)) {
      scans.addAll(List.of(EXITS, FORMER_EXITS));
    }
    return scans;
  }

  static Condition named(String event) {
    return switch (event) {
      case Definition.ANY_STACKED -> Condition.exists(HitColumns.dimension(Dimensions.STACK));
      case Subject.SESSION -> Condition.exists(HitColumns.OPENED);
      default -> Condition.is(HitColumns.NAME, event);
    };
  }

  private static Pass sampling(Condition ofEvent, Sampled sampled) {
    return new Pass(
        Contribution.Kind.EVENT,
        sampled.equals(Sampled.SESSIONS_BY_START) ? HitColumns.SESSION_START : EventColumns.DATE,
        sampled.kind() == Sampled.Kind.VALUE
            ? Condition.all(ofEvent, Condition.exists(HitColumns.VALUES))
            : ofEvent,
        Map.of(),
        SubQuery.Visitors.UNWANTED,
        sampled);
  }

  private static Pass ofSession(
      Contribution.Kind kind, Column time, Condition documents, Map<Sum, String> sums) {
    return new Pass(kind, time, documents, sums, SubQuery.Visitors.UNWANTED, null);
  }

  private static String total(Column column) {
    return "SUM(" + column.name() + ")";
  }

  Column columnOf(String dimension) {
    if (Sampled.SESSIONS_BY_START.equals(sampled) && dimension.equals(Dimensions.RELEASE)) {
      return HitColumns.SESSION_RELEASE;
    }
    return time.equals(HitColumns.FORMER_EXIT_DATE) && Dimensions.OF_PAGE.contains(dimension)
        ? HitColumns.ofFormerExit(dimension)
        : HitColumns.dimension(dimension);
  }

  /** Computes a stored dimension into a new column. */
  void extract(Statement statement, String dimension, String into) {
    if (!Dimensions.isCustom(dimension)) {
      statement.pipe("EVAL %s = %s", into, columnOf(dimension).name());
    } else if (readsStamp()) {
      HitColumns.extractStamped(statement, dimension, into);
    } else {
      HitColumns.extract(statement, HitColumns.CUSTOM, dimension, into);
    }
  }

  /** Says whether a custom dimension counts as missing unless the session stamped it. */
  boolean readsStamp() {
    return kind != Contribution.Kind.EVENT;
  }

  /** Says whether the reply grows with the documents, and not only with the groups. */
  boolean listsDocuments() {
    return visitors == SubQuery.Visitors.MERGED || sampled != null;
  }
}
