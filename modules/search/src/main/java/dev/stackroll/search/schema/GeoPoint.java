package dev.stackroll.search.schema;

import com.google.common.base.Splitter;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A place, written {@code lat,lon}. */
public record GeoPoint(double latitude, double longitude) {
  public static Optional<GeoPoint> parse(@Nullable String text) {
    List<String> parts =
        text == null ? List.of() : Splitter.on(',').trimResults().splitToList(text);
    if (parts.size() != 2) {
      return Optional.empty();
    }
    return degrees(parts.get(0), 90)
        .flatMap(latitude -> degrees(parts.get(1), 180).map(east -> new GeoPoint(latitude, east)));
  }

  private static Optional<Double> degrees(String text, int max) {
    return DataTerms.number(text).map(Number::doubleValue).filter(value -> Math.abs(value) <= max);
  }
}
