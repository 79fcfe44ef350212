package dev.stackroll.analytics.query.model;

import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * One combination of values of the dimensions that a query groups by.
 *
 * @param values in the order of the grouping; null where a dimension is missing
 */
public record GroupKey(List<@Nullable String> values) {
  public static final GroupKey ALL = new GroupKey(List.of());

  public @Nullable String get(int index) {
    return values.get(index);
  }

  public boolean hasMissing() {
    return values.stream().anyMatch(Objects::isNull);
  }
}
