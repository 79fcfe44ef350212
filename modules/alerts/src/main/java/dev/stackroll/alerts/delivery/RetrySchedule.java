package dev.stackroll.alerts.delivery;

import com.google.common.collect.Comparators;
import com.google.common.primitives.Longs;
import java.time.Duration;
import java.time.Instant;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeParseException;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Decides when a failed delivery is tried again. */
final class RetrySchedule {
  /** The last attempt comes about 15 hours after the first. */
  static final int MAX_ATTEMPTS = 8;

  private static final Duration FIRST_DELAY = Duration.ofSeconds(10);
  private static final int GROWTH = 4;
  private static final double MAX_JITTER = 0.1;
  private static final Duration MAX_PAUSE = Duration.ofHours(12);

  private RetrySchedule() {}

  /** The jitter is a random number from 0 to 1. */
  static Duration delayAfter(int attempts, double jitter) {
    double factor = Math.pow(GROWTH, attempts - 1) * (1 + MAX_JITTER * jitter);
    return Duration.ofMillis(Math.round(FIRST_DELAY.toMillis() * factor));
  }

  /** Reads a {@code Retry-After} header, in seconds or as a date. */
  static Optional<Instant> pauseEnd(@Nullable String retryAfter, Instant now) {
    return Optional.ofNullable(retryAfter)
        .flatMap(header -> pause(header.strip(), now))
        .filter(pause -> pause.compareTo(Duration.ZERO) > 0)
        .map(pause -> now.plus(Comparators.min(pause, MAX_PAUSE)));
  }

  private static Optional<Duration> pause(String header, Instant now) {
    Long seconds = Longs.tryParse(header);
    try {
      return Optional.of(
          seconds != null
              ? Duration.ofSeconds(seconds)
              : Duration.between(
                  now, DateTimeFormatter.RFC_1123_DATE_TIME.parse(header, Instant::from)));
    } catch (DateTimeParseException unreadable) {
      return Optional.empty();
    }
  }
}
