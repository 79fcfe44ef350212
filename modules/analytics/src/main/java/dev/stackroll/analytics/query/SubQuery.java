package dev.stackroll.analytics.query;

import dev.stackroll.model.analytics.Hit;
import dev.stackroll.rollup.analytics.Contribution;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One read: all that a query needs of one subject, in one range.
 *
 * @param valueNames of the numeric values whose sums are needed
 * @param sampled what the statistics are gathered from; null if there are none
 * @param members null unless the query has segments
 * @param companions other events, without whose raw events a time must not count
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
    /** A number that the truth does not pass, which costs no sketch. */
    CEILING,
    MERGED
  }

  /** The leaves share a subject. */
  static SubQuery of(
      List<Metric.Aggregate> leaves,
      Criterion filter,
      List<String> groupBy,
      Timeline timeline,
      Visitors visitors,
      @Nullable Members members) {
    Subject subject = leaves.get(0).subject();
    List<Metric.Reading> readings =
        leaves.stream().map(Metric.Aggregate::reading).distinct().toList();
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
        leaves.stream()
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

  /** Whether rollup rows cannot answer it. */
  boolean needsRawEvents() {
    return sampled != null || members != null || event.equals(Subject.SESSION);
  }

  /** Those that a definition must have. */
  List<String> storedDimensions() {
    return DimensionNames.stored(Stream.concat(groupBy.stream(), filter.dimensions()));
  }

  /** Those that a store must group by, if it passes more rows than the filter does or if not. */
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
