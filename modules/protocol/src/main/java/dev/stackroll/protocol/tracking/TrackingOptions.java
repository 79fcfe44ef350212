package dev.stackroll.protocol.tracking;

import com.google.common.collect.ImmutableList;
import dev.stackroll.model.Json;
import dev.stackroll.model.SettingsSection;
import java.util.Map;
import java.util.Set;

/** A project's settings section {@code tracking}. {@code docs/tracking.md} describes each field. */
public record TrackingOptions(Privacy privacy, Web web) {
  public static final SettingsSection<TrackingOptions> SECTION =
      new SettingsSection<>(
          "tracking",
          ImmutableList.copyOf(OptionsJson.write(OptionsJson.read(Json.object())).fieldNames()),
          OptionsJson::read,
          OptionsJson::write);

  /** Who is told apart. Except under {@code NONE}, an explicit id always is. */
  public enum VisitorMode {
    /** Anonymous visitors, within a UTC day. */
    DAILY,
    /** Anonymous visitors, for as long as their address and browser stay the same. */
    PERSISTENT,
    EXPLICIT,
    NONE
  }

  /** From the coarsest to the finest. */
  public enum Precision {
    NONE,
    COUNTRY,
    REGION,
    CITY
  }

  /**
   * What may be kept.
   *
   * @param allowedDimensions the custom ones, by their names in filters; none means all
   * @param deniedDimensions of any kind, by their names in filters
   */
  public record Privacy(
      VisitorMode visitors,
      Precision placePrecision,
      boolean userAgentDetails,
      boolean userAgentVersions,
      boolean keepQuery,
      Set<String> allowedDimensions,
      Set<String> deniedDimensions,
      int maxDimensions,
      int maxValues,
      int maxDimensionLength) {
    boolean keepsCustom(String name) {
      return !deniedDimensions.contains(name)
          && (allowedDimensions.isEmpty() || allowedDimensions.contains(name));
    }
  }

  /**
   * How the site's traffic is read.
   *
   * @param sources names by referring host
   * @param browserEvents the custom events that the public routes take; none means all
   */
  public record Web(
      boolean storeBots,
      boolean trimTrailingSlash,
      boolean lowercasePaths,
      Map<String, String> sources,
      Set<String> internalHosts,
      Set<String> browserEvents) {}
}
