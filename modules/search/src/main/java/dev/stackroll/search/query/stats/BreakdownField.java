package dev.stackroll.search.query.stats;

import com.google.common.base.Splitter;
import dev.stackroll.model.StoredEvent;
import dev.stackroll.model.query.StackBreakdown;
import dev.stackroll.search.condition.EsqlStatement;
import dev.stackroll.search.schema.Column;
import dev.stackroll.search.schema.EventColumns;
import dev.stackroll.search.schema.Terms;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import ua_parser.OS;

/** A field that events can be divided by. */
record BreakdownField(String nameInFilter, Column column) {
  static BreakdownField of(StackBreakdown.By by) {
    return switch (by) {
      case RELEASE -> new BreakdownField("release", EventColumns.RELEASE);
      case ENVIRONMENT -> new BreakdownField("environment", EventColumns.ENVIRONMENT);
      case BROWSER -> new BreakdownField("browser", EventColumns.BROWSER);
      case OS -> new BreakdownField("os", EventColumns.OS);
      case PAGE -> new BreakdownField("path", EventColumns.PATH);
    };
  }

  boolean isRelease() {
    return column.equals(EventColumns.RELEASE);
  }

  /** The key has one value, since grouping by a repeated column would count an event repeatedly. */
  String groupingKey(EsqlStatement statement) {
    if (isRelease()) {
      // The column holds the same release twice, with and without padding.
      return "REPLACE(MV_MIN(%s), %s, \"\")"
          .formatted(column.name(), statement.bind(Terms.PADDING.pattern()));
    }
    return column.repeated()
        ? "MV_CONCAT(MV_SORT(MV_DEDUPE(%s)), %s)"
            .formatted(column.name(), statement.bind(String.valueOf(Terms.VALUE_SEPARATOR)))
        : column.name();
  }

  static List<String> valuesIn(String key) {
    return Splitter.on(Terms.VALUE_SEPARATOR).splitToList(key);
  }

  List<String> valuesAsSent(StoredEvent event) {
    Set<String> seen = new HashSet<>();
    return EventColumns.TABLE.valuesOf(column, event).stream()
        .map(String::valueOf)
        .filter(
            value -> seen.add(column.normalise(isRelease() ? Terms.unpaddedRelease(value) : value)))
        .toList();
  }
}
