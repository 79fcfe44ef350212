package dev.stackroll.analytics.query;

import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * One combination of values.
 *
 * @param values in the order of the grouping; null where one is missing
 */
record Group(List<@Nullable String> values) {
  static final Group ALL = new Group(List.of());

  @Nullable String get(int place) {
    return values.get(place);
  }

  boolean hasMissing() {
    return values.stream().anyMatch(Objects::isNull);
  }
}
