package dev.stackroll.api.analytics;

import com.fasterxml.jackson.annotation.JsonValue;
import com.google.common.collect.Maps;
import dev.stackroll.model.analytics.EventCurrency;
import dev.stackroll.model.query.MetricFigures;
import dev.stackroll.model.schema.Property;
import dev.stackroll.model.schema.Schema;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Figures by the keys of their metrics. */
@Schema(
    name = "MetricValues",
    description =
        "By metric key, or by currency. Null stands for a figure that has no value, such as an average of nothing or a change from 0, or that would mix currencies.")
public record MetricValues(
    @JsonValue @Property(types = "number, null") Map<String, @Nullable Number> values) {
  /** Every whole number up to this one is exact as a double. */
  private static final double MAX_EXACT_WHOLE = 0x1p53;

  static MetricValues of(Map<String, Double> figures) {
    Map<String, @Nullable Number> values = new LinkedHashMap<>();
    figures.forEach((key, value) -> values.put(key, Double.isFinite(value) ? plain(value) : null));
    return new MetricValues(values);
  }

  /** A change is relative to the earlier value. There is none from one currency to another. */
  static MetricValues change(MetricFigures figures, MetricFigures earlier) {
    return of(
        Maps.toMap(
            earlier.plain().keySet(),
            key ->
                EventCurrency.canBeAdded(figures.currenciesWith(earlier, key))
                    ? change(figures.get(key), earlier.get(key))
                    : Double.NaN));
  }

  static double change(double figure, double earlier) {
    return (figure - earlier) / Math.abs(earlier);
  }

  /** Turns a whole number into a long, so that it is written without a fraction. */
  static Number plain(double value) {
    if (value == Math.rint(value) && Math.abs(value) <= MAX_EXACT_WHOLE) {
      return (long) value;
    }
    return value;
  }
}
