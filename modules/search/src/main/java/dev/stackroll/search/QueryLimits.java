package dev.stackroll.search;

import dev.stackroll.filter.FilterLimits;
import java.time.Duration;

/**
 * What one read may cost.
 *
 * @param eventsPerScan the raw events that one statement of an analytics query may group
 * @param timeout for all of its statements together
 */
public record QueryLimits(FilterLimits filter, int eventsPerScan, Duration timeout) {
  public static final QueryLimits DEFAULT =
      new QueryLimits(FilterLimits.DEFAULT, 1_000_000, Duration.ofSeconds(30));
}
