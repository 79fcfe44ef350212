package dev.stackroll.analytics.query.rollup;

import dev.stackroll.analytics.query.model.DimensionFilter;
import dev.stackroll.analytics.query.model.DimensionFilter.Lookup;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Prepares a filter for testing many rows. A costly test remembers its recent outcomes. */
final class RowFilter {
  private static final int MAX_REMEMBERED = 4_096;

  private RowFilter() {}

  static Predicate<Lookup> of(DimensionFilter filter) {
    if (filter instanceof DimensionFilter.Like || filter instanceof DimensionFilter.Between) {
      return remembering((DimensionFilter.Test) filter);
    }
    if (filter instanceof DimensionFilter.Test) {
      return filter::holds;
    }
    List<Predicate<Lookup>> parts = filter.parts().stream().map(RowFilter::of).toList();
    if (filter instanceof DimensionFilter.Not) {
      return parts.get(0).negate();
    }
    // One part that fails decides an AND, and one that holds decides an OR.
    boolean deciding = filter instanceof DimensionFilter.Any;
    return row -> {
      for (int i = 0; i < parts.size(); i++) {
        if (parts.get(i).test(row) == deciding) {
          return deciding;
        }
      }
      return !deciding;
    };
  }

  private static Predicate<Lookup> remembering(DimensionFilter.Test test) {
    Map<@Nullable String, Boolean> outcomes = new HashMap<>();
    return row -> {
      if (outcomes.size() == MAX_REMEMBERED) {
        outcomes.clear();
      }
      return outcomes.computeIfAbsent(row.valueOf(test.dimension()), value -> test.holds(row));
    };
  }
}
