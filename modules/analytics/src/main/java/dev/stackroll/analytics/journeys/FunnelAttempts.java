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
  /**
   * An attempt is known by the event of its first step, and by how many steps it has taken.
   *
   * @param divider its event at the step that divides a breakdown; null until it gets there
   */
  record Attempt(JourneyEvent start, int steps, @Nullable JourneyEvent divider) {
    static final Comparator<Attempt> FURTHEST_THEN_LATEST =
        Comparator.comparingInt(Attempt::steps)
            .thenComparingLong(each -> each.start().time())
            .thenComparingLong(each -> each.start().position());
  }

  private final long windowMillis;

  private final int dividingStep;

  /** For each step, this holds the latest attempt that has taken it. */
  private final @Nullable Attempt[] latest;

  FunnelAttempts(FunnelSteps steps, @Nullable Duration window) {
    windowMillis = window == null ? Long.MAX_VALUE : window.toMillis();
    dividingStep = steps.dividingStep();
    latest = new Attempt[steps.subjects().size()];
  }

  /** It goes from the last step down, so that one event advances an attempt by only one step. */
  void add(JourneyEvent event) {
    for (int step = latest.length - 1; step >= 0; step--) {
      if (event.matches(step)) {
        advance(step == 0 ? new Attempt(event, 0, null) : latest[step - 1], event);
      }
    }
  }

  /** An attempt takes each step at its first chance, and keeps that event. */
  private void advance(@Nullable Attempt attempt, JourneyEvent event) {
    if (attempt == null || event.time() - attempt.start().time() > windowMillis) {
      return;
    }
    int step = attempt.steps();
    Attempt ahead = latest[step];
    if (ahead == null || !ahead.start().equals(attempt.start())) {
      JourneyEvent divider = step == dividingStep ? event : attempt.divider();
      latest[step] = new Attempt(attempt.start(), step + 1, divider);
    }
  }

  Optional<Attempt> furthest() {
    for (int step = latest.length - 1; step >= 0; step--) {
      Attempt attempt = latest[step];
      if (attempt != null) {
        return Optional.of(attempt);
      }
    }
    return Optional.empty();
  }
}
