package dev.stackroll.analytics.query.plan;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.Iterables;
import dev.stackroll.analytics.query.DimensionNames;
import dev.stackroll.analytics.query.model.DimensionFilter;
import dev.stackroll.analytics.query.model.Metric;
import dev.stackroll.analytics.query.model.MetricSubject;
import dev.stackroll.analytics.query.model.RawStatistic;
import dev.stackroll.analytics.query.model.RollupFigure;
import dev.stackroll.analytics.query.model.SampleSource;
import dev.stackroll.analytics.query.model.Timeline;
import dev.stackroll.model.TimeRange;
import dev.stackroll.model.analytics.Hit;
import dev.stackroll.rollup.measures.HitContribution;
import java.time.ZoneId;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * All that a query needs of one subject in one range. It is the unit that is planned and read.
 *
 * @param valueNames the numeric values whose sums are needed
 * @param moneyNames those of the values whose sums are needed by currency
 * @param sampleSource what the statistics are gathered from; null if there are none
 * @param companions other events that this one is measured against. A time counts only where their
 *     raw events are kept too.
 */
public record SubQuery(
    String event,
    DimensionFilter filter,
    List<String> groupBy,
    Timeline timeline,
    Set<HitContribution.Kind> kinds,
    VisitorAccuracy visitors,
    Set<String> valueNames,
    Set<String> moneyNames,
    @Nullable SampleSource sampleSource,
    List<RawStatistic> statistics,
    SegmentMembers members,
    List<String> companions) {

  /** How well the visitors must be known. */
  public enum VisitorAccuracy {
    UNWANTED,
    /** An upper bound is enough, which costs no sketch. */
    CEILING,
    MERGED
  }

  /** The aggregates must share a subject. */
  public static SubQuery of(
      List<Metric.Aggregate> aggregates,
      DimensionFilter filter,
      List<String> groupBy,
      Timeline timeline,
      VisitorAccuracy visitorAccuracy,
      SegmentMembers members) {
    MetricSubject subject = aggregates.get(0).subject();
    List<Metric.Reading> readings =
        aggregates.stream().map(Metric.Aggregate::reading).distinct().toList();
    Stream<String> errors = subject.isBaseOfErrors() ? Stream.of(Hit.ERROR) : Stream.empty();
    return new SubQuery(
        subject.event(),
        subject.withoutIgnoredTerms(filter.and(subject.where())),
        subject.groupBy(groupBy),
        timeline,
        readings.stream()
            .filter(RollupFigure.class::isInstance)
            .map(figure -> ((RollupFigure) figure).kind)
            .collect(Collectors.toSet()),
        readings.contains(RollupFigure.VISITORS) ? visitorAccuracy : VisitorAccuracy.UNWANTED,
        valueNamesOf(aggregates.stream()),
        valueNamesOf(aggregates.stream().filter(Metric.Aggregate::isMoney)),
        subject.sampleSource(),
        ImmutableList.copyOf(Iterables.filter(readings, RawStatistic.class)),
        members,
        Stream.concat(errors, members.incompleteEvents()).toList());
  }

  /** Gives the sub-query for one figure of a whole range, under only its subject's own filter. */
  public static SubQuery ofTotal(Metric.Aggregate figure, TimeRange range, ZoneId zone) {
    return of(
        List.of(figure),
        DimensionFilter.always(),
        List.of(),
        new Timeline(range, zone, null, figure.subject().where().dimensions().toList()),
        VisitorAccuracy.UNWANTED,
        SegmentMembers.EVERYONE);
  }

  private static Set<String> valueNamesOf(Stream<Metric.Aggregate> aggregates) {
    return aggregates
        .map(Metric.Aggregate::valueName)
        .filter(name -> !name.isEmpty())
        .collect(Collectors.toSet());
  }

  public boolean needsRawEvents() {
    return sampleSource != null || !members.areEveryone() || event.equals(MetricSubject.SESSION);
  }

  /** Lists the dimensions that a rollup definition must have. */
  List<String> storedDimensions() {
    return DimensionNames.stored(Stream.concat(groupBy.stream(), filter.dimensions()));
  }

  /** A store that cannot filter exactly must also return the filter's dimensions, for a recheck. */
  public List<String> dimensionsToRead(boolean filteredExactly) {
    return filteredExactly ? DimensionNames.stored(groupBy.stream()) : storedDimensions();
  }

  public SubQuery narrowed(DimensionFilter further) {
    return withFilter(filter.and(further));
  }

  public SubQuery withFilter(DimensionFilter other) {
    return with(other, groupBy, members);
  }

  public SubQuery groupedBy(List<String> dimensions) {
    return with(filter, dimensions, members);
  }

  public SubQuery within(SegmentMembers.Portion portion) {
    return with(filter, groupBy, members.within(portion));
  }

  private SubQuery with(DimensionFilter other, List<String> dimensions, SegmentMembers admitted) {
    return new SubQuery(
        event,
        other,
        dimensions,
        timeline,
        kinds,
        visitors,
        valueNames,
        moneyNames,
        sampleSource,
        statistics,
        admitted,
        companions);
  }
}
