package dev.stackroll.analytics.query;

import dev.stackroll.model.analytics.Hit;
import dev.stackroll.rollup.analytics.Contribution;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * All that a query needs of one subject in one range. It is the unit that is planned and read.
 *
 * @param valueNames the numeric values whose sums are needed
 * @param sampled what the statistics are gathered from; null if there are none
 * @param members null unless the query has segments
 * @param companions other events that this one is measured against. A time counts only where their
 *     raw events are kept too.
 */
record SubQuery(
    String event,
    Criterion filter,
    List<String> groupBy,
    Timeline timeline,
    Set<Contribution.Kind> kinds,
    Visitors visitors,
    Set<String> valueNames,
    @Nullable Sampled sampled,
    List<Statistic> statistics,
    @Nullable Members members,
    List<String> companions) {

  /** How well the visitors must be known. */
  enum Visitors {
    UNWANTED,
    /** An upper bound is enough, which costs no sketch. */
    CEILING,
    MERGED
  }

  /** The aggregates must share a subject. */
  static SubQuery of(
      List<Metric.Aggregate> aggregates,
      Criterion filter,
      List<String> groupBy,
      Timeline timeline,
      Visitors visitors,
      @Nullable Members members) {
    Subject subject = aggregates.get(0).subject();
    List<Metric.Reading> readings =
        aggregates.stream().map(Metric.Aggregate::reading).distinct().toList();
    return new SubQuery(
        subject.event(),
        subject.heeded(filter.and(subject.where())),
        subject.groupBy(groupBy),
        timeline,
        readings.stream()
            .filter(Figure.class::isInstance)
            .map(figure -> ((Figure) figure).kind)
            .collect(Collectors.toSet()),
        readings.contains(Figure.VISITORS) ? visitors : Visitors.UNWANTED,
        aggregates.stream()
            .map(Metric.Aggregate::valueName)
            .filter(name -> !name.isEmpty())
            .collect(Collectors.toSet()),
        subject.sampled(),
        readings.stream().filter(Statistic.class::isInstance).map(Statistic.class::cast).toList(),
        members,
        Stream.concat(
                subject.isBesideErrors() ? Stream.of(Hit.ERROR) : Stream.empty(),
                members == null ? Stream.empty() : members.events())
            .toList());
  }

  boolean needsRawEvents() {
    return sampled != null || members != null || event.equals(Subject.SESSION);
  }

  /** Lists the dimensions that a rollup definition must have. */
  List<String> storedDimensions() {
    return DimensionNames.stored(Stream.concat(groupBy.stream(), filter.dimensions()));
  }

  /** A store that cannot filter exactly must also return the filter's dimensions, for a recheck. */
  List<String> dimensionsToRead(boolean filteredExactly) {
    return filteredExactly ? DimensionNames.stored(groupBy.stream()) : storedDimensions();
  }

  SubQuery narrowed(Criterion further) {
    return new SubQuery(
        event,
        filter.and(further),
        groupBy,
        timeline,
        kinds,
        visitors,
        valueNames,
        sampled,
        statistics,
        members,
        companions);
  }
}
