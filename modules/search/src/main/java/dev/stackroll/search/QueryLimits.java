package dev.stackroll.search;

import dev.stackroll.filter.FilterLimits;
import java.time.Duration;

/**
 * What one read may cost.
 *
 * @param timeout for all of its statements together
 */
public record QueryLimits(FilterLimits filter, Duration timeout) {
  public static final QueryLimits DEFAULT =
      new QueryLimits(FilterLimits.DEFAULT, Duration.ofSeconds(30));
}
