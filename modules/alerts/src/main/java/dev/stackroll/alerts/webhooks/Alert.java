package dev.stackroll.alerts.webhooks;

import dev.stackroll.model.Keyed;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import org.jspecify.annotations.Nullable;

/** What one message to a webhook reports. A test has no stack. */
public record Alert(
    Event event,
    @Nullable String stackId,
    String title,
    @Nullable String type,
    @Nullable String release,
    long total,
    Instant time) {

  public enum Event implements Keyed {
    STACK_CREATED,
    STACK_REGRESSED,
    TEST
  }

  public static Alert test(Instant now) {
    Instant time = now.truncatedTo(ChronoUnit.MILLIS);
    return new Alert(Event.TEST, null, "A test from Stackroll", null, null, 0, time);
  }
}
