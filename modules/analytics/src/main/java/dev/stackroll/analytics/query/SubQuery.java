package dev.stackroll.analytics.query;

import dev.stackroll.rollup.analytics.Contribution;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/**
 * One read: all that a query needs of one event, in one range.
 *
 * @param event may be {@link Definition#ANY_STACKED}
 * @param valueNames of the numeric values that are needed
 */
record SubQuery(
    String event,
    Criterion filter,
    List<String> groupBy,
    Timeline timeline,
    Set<Contribution.Kind> kinds,
    Visitors visitors,
    Set<String> valueNames) {

  /** How well the visitors must be known. */
  enum Visitors {
    UNWANTED,
    /** A number that the truth does not pass, which costs no sketch. */
    CEILING,
    MERGED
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
    return new SubQuery(event, filter.and(further), groupBy, timeline, kinds, visitors, valueNames);
  }
}
