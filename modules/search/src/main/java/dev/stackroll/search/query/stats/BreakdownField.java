package dev.stackroll.search.query.stats;

import com.google.common.base.Splitter;
import com.google.common.math.LongMath;
import dev.stackroll.model.StoredEvent;
import dev.stackroll.model.query.StackBreakdown;
import dev.stackroll.search.condition.EsqlStatement;
import dev.stackroll.search.schema.Column;
import dev.stackroll.search.schema.EventColumns;
import dev.stackroll.search.schema.Terms;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;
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
  String storedKey(EsqlStatement statement) {
    if (isRelease()) {
      // The column holds the same release twice, with and without padding.
      return "MV_MIN(%s)".formatted(column.name());
    }
    return column.repeated()
        ? "MV_CONCAT(MV_SORT(MV_DEDUPE(%s)), %s)"
            .formatted(column.name(), statement.bind(String.valueOf(Terms.VALUE_SEPARATOR)))
        : column.name();
  }

  /** Gives a row's key. This is costly for a release, so it is best done after grouping. */
  String keyOf(String storedKey, EsqlStatement statement) {
    return isRelease()
        ? "REPLACE(%s, %s, \"\")".formatted(storedKey, statement.bind(Terms.PADDING.pattern()))
        : storedKey;
  }

  /** An event may name two operating systems, and each pair has a key. */
  long mostKeysOf(long terms) {
    return column.repeated() && !isRelease() ? LongMath.saturatedMultiply(terms, terms) : terms;
  }

  static List<String> valuesIn(@Nullable String key) {
    return key == null ? List.of() : Splitter.on(Terms.VALUE_SEPARATOR).splitToList(key);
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
