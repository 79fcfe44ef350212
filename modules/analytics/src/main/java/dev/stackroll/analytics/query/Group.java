package dev.stackroll.analytics.query;

import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * One combination of values of the dimensions that a query groups by.
 *
 * @param values in the order of the grouping; null where a dimension is missing
 */
record Group(List<@Nullable String> values) {
  static final Group ALL = new Group(List.of());

  @Nullable String get(int index) {
    return values.get(index);
  }

  boolean hasMissing() {
    return values.stream().anyMatch(Objects::isNull);
  }
}
