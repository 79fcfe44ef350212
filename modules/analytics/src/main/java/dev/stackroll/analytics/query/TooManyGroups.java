package dev.stackroll.analytics.query;

import com.google.common.base.Throwables;
import dev.stackroll.analytics.query.model.DimensionFilter;
import dev.stackroll.analytics.query.model.GroupKey;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.IntStream;

/** Ends a read that can be done again in sections, and says where to cut it. */
public final class TooManyGroups extends RuntimeException {
  private static final int SAMPLE_GROUPS = 2_048;

  private final String dimension;
  private final List<String> values;

  private TooManyGroups(String dimension, List<String> values) {
    super("A list has more groups than one section may hold.", null, false, false);
    this.dimension = dimension;
    this.values = values;
  }

  /** Finds the dimension with the most values among some of the groups, if it has several. */
  static Optional<TooManyGroups> among(List<String> groupBy, Collection<GroupKey> groups) {
    List<GroupKey> all = List.copyOf(groups);
    int step = all.size() / SAMPLE_GROUPS + 1;
    List<GroupKey> sample =
        IntStream.range(0, all.size() / step).mapToObj(n -> all.get(n * step)).toList();
    return DimensionNames.stored(groupBy.stream()).stream()
        .map(name -> new TooManyGroups(name, valuesIn(sample, groupBy.indexOf(name))))
        .filter(each -> each.values.size() > 1)
        .max(Comparator.comparingInt(each -> each.values.size()));
  }

  private static List<String> valuesIn(List<GroupKey> groups, int index) {
    return groups.stream()
        .map(group -> group.get(index))
        .filter(Objects::nonNull)
        .distinct()
        .sorted(DimensionFilter.Within.ORDER)
        .toList();
  }

  public static Optional<TooManyGroups> behind(Throwable failure) {
    return Throwables.getCausalChain(failure).stream()
        .filter(TooManyGroups.class::isInstance)
        .map(TooManyGroups.class::cast)
        .findFirst();
  }

  public String dimension() {
    return dimension;
  }

  /**
   * Gives at least two of the dimension's values in order, with about as many groups between each.
   */
  public List<String> values() {
    return values;
  }
}
