package dev.stackroll.analytics.query.model;

import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Dimensions that a query asks for, and that none of a subject's events has in the range. */
public record LackedDimensions(Set<String> names) {
  public static final LackedDimensions NONE = new LackedDimensions(Set.of());

  public boolean areAskedBy(DimensionFilter filter) {
    return !names.isEmpty() && filter.askedDimensions().anyMatch(names::contains);
  }

  /** Lets an event pass if the right values of these dimensions would let it pass. */
  public DimensionFilter waivedIn(DimensionFilter filter) {
    return waived(filter, false);
  }

  /**
   * A waived test still names its dimension, so that the events are read from the same source, and
   * thus for the same time, as those that they are compared with.
   */
  private DimensionFilter waived(DimensionFilter filter, boolean negated) {
    if (filter instanceof DimensionFilter.Test test) {
      DimensionFilter passes = DimensionFilter.missing(test.dimension());
      DimensionFilter waived = negated ? new DimensionFilter.Not(passes) : passes;
      return names.contains(test.dimension()) ? waived : test;
    }
    if (filter instanceof DimensionFilter.Not not) {
      return new DimensionFilter.Not(waived(not.inner(), !negated));
    }
    List<DimensionFilter> parts =
        filter.parts().stream().map(part -> waived(part, negated)).toList();
    return filter instanceof DimensionFilter.All
        ? new DimensionFilter.All(parts)
        : new DimensionFilter.Any(parts);
  }

  /** Gives the group in which the subject's events are, since they have none of these values. */
  public GroupKey missingFrom(GroupKey row, List<String> grouping) {
    if (names.isEmpty()) {
      return row;
    }
    List<@Nullable String> values = new ArrayList<>();
    for (int index = 0; index < row.values().size(); index++) {
      values.add(names.contains(grouping.get(index)) ? null : row.get(index));
    }
    return new GroupKey(values);
  }
}
