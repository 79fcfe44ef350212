package dev.stackroll.protocol.tracking;

import dev.stackroll.model.analytics.Dimensions;
import dev.stackroll.model.analytics.Hit;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The dimensions of one event as they are gathered. The first value for a name stays. */
final class Derived {
  private final TrackingOptions.Privacy privacy;
  private final Map<String, String> dimensions = new HashMap<>();
  private int custom;

  Derived(TrackingOptions.Privacy privacy) {
    this.privacy = privacy;
  }

  void offer(String name, @Nullable String value) {
    if (value == null || dimensions.containsKey(name)) {
      return;
    }
    if (Dimensions.isCustom(name)) {
      if (custom == privacy.maxDimensions() || !privacy.keepsCustom(name)) {
        return;
      }
      custom++;
    }
    dimensions.put(name, Names.dimensionValue(value, Hit.MAX_DIMENSION_LENGTH));
  }

  /** Empty if it is missing. */
  String get(String name) {
    return dimensions.getOrDefault(name, "");
  }

  /**
   * Denying and cutting come last, so that neither changes what other dimensions are derived from.
   */
  Map<String, String> finish() {
    privacy.deniedDimensions().forEach(dimensions::remove);
    if (privacy.maxDimensionLength() < Hit.MAX_DIMENSION_LENGTH) {
      dimensions.replaceAll(
          (name, value) -> Names.dimensionValue(value, privacy.maxDimensionLength()));
    }
    return dimensions;
  }
}
