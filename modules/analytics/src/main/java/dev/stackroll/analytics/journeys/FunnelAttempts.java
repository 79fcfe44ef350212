package dev.stackroll.analytics.journeys;

import java.time.Duration;
import java.util.Comparator;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A visitor's overlapping attempts at a funnel, all in one session or all under one window. Of
 * those that are equally far, the latest has the most time left, so it alone is kept.
 */
final class FunnelAttempts {
  /** An attempt is known by the event of its first step, and by how many steps it has taken. */
  record Attempt(JourneyEvent start, int steps) {
    static final Comparator<Attempt> FURTHEST_THEN_LATEST =
        Comparator.comparingInt(Attempt::steps)
            .thenComparingLong(each -> each.start().time())
            .thenComparingLong(each -> each.start().position());
  }

  private final long windowMillis;

  /** For each step, this holds the start of the latest attempt that has taken it. */
  private final @Nullable JourneyEvent[] starts;

  FunnelAttempts(int steps, @Nullable Duration window) {
    windowMillis = window == null ? Long.MAX_VALUE : window.toMillis();
    starts = new JourneyEvent[steps];
  }

  /** It goes from the last step down, so that one event advances an attempt by only one step. */
  void add(JourneyEvent event) {
    for (int step = starts.length - 1; step >= 0; step--) {
      JourneyEvent start = step == 0 ? event : starts[step - 1];
      if (event.matches(step) && start != null && event.time() - start.time() <= windowMillis) {
        starts[step] = start;
      }
    }
  }

  Optional<Attempt> furthest() {
    for (int step = starts.length - 1; step >= 0; step--) {
      JourneyEvent start = starts[step];
      if (start != null) {
        return Optional.of(new Attempt(start, step + 1));
      }
    }
    return Optional.empty();
  }
}
