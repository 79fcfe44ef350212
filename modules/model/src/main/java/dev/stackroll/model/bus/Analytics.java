package dev.stackroll.model.bus;

import java.time.Duration;

/** What the analytics query verticles answer. They enforce the configured time limit themselves. */
public final class Analytics {
  /** Only guards against a lost reply. */
  private static final Duration DEADLINE = Duration.ofMinutes(11);

  public static final Endpoint<AnalyticsQuery, AnalyticsResult> QUERY =
      new Endpoint<>("analytics.query", DEADLINE);

  private Analytics() {}
}
