package dev.stackroll.analytics.journeys;

import dev.stackroll.analytics.query.Journeys;
import java.util.Comparator;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A visitor's overlapping attempts at a funnel, all in one session or all under one window. Of
 * those that are equally far, the latest has the most time left, so it alone is kept.
 */
final class Attempts {
  /** The first step of an attempt, and how many steps it has taken. */
  record Attempt(Journeys.Moment start, int steps) {
    static final Comparator<Attempt> BETTER =
        Comparator.comparingInt(Attempt::steps)
            .thenComparingLong(each -> each.start().time())
            .thenComparingLong(each -> each.start().position());
  }

  private final long windowMillis;

  /** For each step, the start of the latest attempt that has taken it. */
  private final Journeys.@Nullable Moment[] starts;

  Attempts(int steps, long windowMillis) {
    this.windowMillis = windowMillis;
    starts = new Journeys.Moment[steps];
  }

  /** From the last step down, so that one event advances an attempt by one step. */
  void add(Journeys.Moment moment) {
    for (int step = starts.length - 1; step >= 0; step--) {
      Journeys.Moment start = step == 0 ? moment : starts[step - 1];
      if (moment.matches(step) && start != null && moment.time() - start.time() <= windowMillis) {
        starts[step] = start;
      }
    }
  }

  Optional<Attempt> furthest() {
    for (int step = starts.length - 1; step >= 0; step--) {
      Journeys.Moment start = starts[step];
      if (start != null) {
        return Optional.of(new Attempt(start, step + 1));
      }
    }
    return Optional.empty();
  }
}
