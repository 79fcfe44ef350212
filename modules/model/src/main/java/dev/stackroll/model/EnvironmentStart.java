package dev.stackroll.model;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * How a stack began in one environment. Times are epoch milliseconds.
 *
 * @param firstRelease the release of the earliest event there that names one
 * @param firstReleaseAt the date of that event, or 0 if there is none
 */
public record EnvironmentStart(
    String environment, long firstOccurrence, @Nullable String firstRelease, long firstReleaseAt) {

  /** Reads the form in which a stack's starts are stored. */
  public static List<EnvironmentStart> listFrom(String json) {
    return List.of(Json.read(json, EnvironmentStart[].class));
  }

  public static String toJson(List<EnvironmentStart> starts) {
    return Json.MAPPER.valueToTree(starts).toString();
  }
}
