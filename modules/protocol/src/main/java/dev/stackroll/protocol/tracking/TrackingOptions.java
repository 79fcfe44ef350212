package dev.stackroll.protocol.tracking;

import com.google.common.base.CharMatcher;
import com.google.common.collect.ImmutableList;
import dev.stackroll.model.Json;
import dev.stackroll.model.SettingsSection;
import dev.stackroll.model.Text;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A project's settings section {@code tracking}. The manual describes each field. */
public record TrackingOptions(Privacy privacy, SiteRules site) {
  public static final SettingsSection<TrackingOptions> SECTION =
      new SettingsSection<>(
          "tracking",
          ImmutableList.copyOf(
              TrackingOptionsJson.write(TrackingOptionsJson.read(Json.object())).fieldNames()),
          TrackingOptionsJson::read,
          TrackingOptionsJson::write);

  public static final TrackingOptions DEFAULT = SECTION.read().apply(Json.object());

  /** Decides which visitors are told apart. An explicit id always is, except under {@code NONE}. */
  public enum VisitorMode {
    /** Anonymous visitors are told apart within a UTC day. */
    DAILY,
    /** Anonymous visitors are told apart for as long as their address and browser stay the same. */
    PERSISTENT,
    EXPLICIT,
    NONE
  }

  public enum PlacePrecision {
    NONE,
    COUNTRY,
    REGION,
    CITY
  }

  /**
   * Limits what is stored. Dimensions are named as they are in filters.
   *
   * @param allowedDimensions the custom dimensions to keep; an empty set keeps them all
   * @param deniedDimensions the dimensions of any kind to drop
   */
  public record Privacy(
      VisitorMode visitors,
      PlacePrecision placePrecision,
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
   * Decides how the site's traffic is read.
   *
   * @param sources the name to show for each referring host
   * @param browserEvents the custom events that the public routes accept; an empty set accepts all
   */
  public record SiteRules(
      boolean storeBots,
      boolean trimTrailingSlash,
      boolean lowercasePaths,
      Map<String, String> sources,
      Set<String> internalHosts,
      Set<String> browserEvents) {
    /** Spells a decoded path as its page is stored. It must lack its first slash. */
    public String spelled(String path) {
      String cased = cased(path);
      return trimTrailingSlash ? CharMatcher.is('/').trimTrailingFrom(cased) : cased;
    }

    public String cased(String path) {
      return lowercasePaths ? Text.lower(path) : path;
    }

    /** Finds the project's own name for a host, or for the nearest domain above it. */
    @Nullable String sourceOf(String host) {
      return sources.isEmpty()
          ? null
          : TrackedUrl.domainsOf(host).stream()
              .filter(sources::containsKey)
              .findFirst()
              .map(sources::get)
              .orElse(null);
    }
  }
}
