package dev.stackroll.alerts;

import dev.stackroll.alerts.Transitions.Transition;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import org.jspecify.annotations.Nullable;

/** What one message tells of. A test has no stack. */
public record Alert(
    Event event,
    @Nullable String stackId,
    String title,
    @Nullable String type,
    @Nullable String release,
    long total,
    Instant time) {

  public enum Event {
    STACK_CREATED,
    STACK_REGRESSED,
    TEST
  }

  static Alert of(Transition transition) {
    return new Alert(
        switch (transition.kind()) {
          case CREATED -> Event.STACK_CREATED;
          case REGRESSED -> Event.STACK_REGRESSED;
        },
        transition.stackId(),
        transition.title(),
        transition.type(),
        transition.release(),
        transition.total(),
        Instant.ofEpochMilli(transition.timeMillis()));
  }

  static Alert test(Instant now) {
    return new Alert(
        Event.TEST,
        null,
        "A test from Stackroll",
        null,
        null,
        0,
        now.truncatedTo(ChronoUnit.MILLIS));
  }
}
