package dev.stackroll.protocol.sentry;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.primitives.Doubles;
import dev.stackroll.model.Text;
import dev.stackroll.model.TimeRange;
import dev.stackroll.protocol.exceptionless.EventDates;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Reads Sentry's times, which are RFC 3339 or epoch seconds. A time with no offset is in UTC. */
final class SentryTimestamps {
  /** A smaller difference is as likely to be a slow network as a wrong clock. */
  private static final Duration MIN_DRIFT = Duration.ofMinutes(55);

  private SentryTimestamps() {}

  static Optional<Instant> read(JsonNode sent) {
    Double seconds = Doubles.tryParse(sent.asText());
    Optional<Instant> time =
        seconds == null
            ? EventDates.parseAssumingUtc(sent.asText())
            : Optional.of(seconds)
                .filter(number -> number > 0)
                .map(number -> Instant.ofEpochMilli(Math.round(number * 1_000)));
    return time.filter(TimeRange.ALL::contains);
  }

  /** Returns how far the sender's clock is behind. */
  static Duration clockDrift(JsonNode header, Instant arrival) {
    return read(header.path("sent_at"))
        .map(sent -> Duration.between(sent, arrival))
        .filter(drift -> drift.abs().compareTo(MIN_DRIFT) >= 0)
        .orElse(Duration.ZERO);
  }

  /** Returns null if there is no usable date, and the event is then dated at its arrival. */
  static @Nullable String correctedEventDate(JsonNode sent, Duration drift, List<String> notes) {
    Optional<Instant> time = read(sent);
    if (time.isEmpty() && !sent.isMissingNode() && !sent.isNull()) {
      notes.add(
          "The date %s is unreadable or outside the years 1 to 9999, so the arrival time is used."
              .formatted(Text.quoted(sent.asText())));
    }
    if (time.isPresent() && !drift.isZero()) {
      notes.add(
          "The sender's clock was %d minutes off, so the date was moved."
              .formatted(drift.abs().toMinutes()));
    }
    return time.map(found -> found.plus(drift).toString()).orElse(null);
  }
}
