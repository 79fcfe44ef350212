package dev.stackroll.acceptance.support;

import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;

/** The system's time, moved by what a test asks for. It goes on running. */
public final class SettableClock extends Clock {
  private volatile Duration shift = Duration.ZERO;

  public void set(Instant now) {
    shift = Duration.between(Instant.now(), now);
  }

  public synchronized void advance(Duration by) {
    shift = shift.plus(by);
  }

  @Override
  public Instant instant() {
    return Instant.now().plus(shift).truncatedTo(ChronoUnit.MILLIS);
  }

  @Override
  public ZoneId getZone() {
    return ZoneOffset.UTC;
  }

  @Override
  public Clock withZone(ZoneId zone) {
    throw new UnsupportedOperationException("The server asks only for instants");
  }
}
