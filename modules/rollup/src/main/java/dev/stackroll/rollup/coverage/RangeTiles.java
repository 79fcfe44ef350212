package dev.stackroll.rollup.coverage;

import dev.stackroll.model.TimeRange;
import java.time.Duration;
import java.time.ZoneId;
import java.util.List;

/**
 * A range divided among day rows, hour rows and raw events, so that each event counts once.
 *
 * @param zone the time zone of the days
 */
public record RangeTiles(
    ZoneId zone, List<TimeRange> days, List<TimeRange> hours, List<TimeRange> raw) {
  public boolean hasRows() {
    return !days.isEmpty() || !hours.isEmpty();
  }

  public int size() {
    return days.size() + hours.size() + raw.size();
  }

  public Duration rawTime() {
    return raw.stream()
        .map(span -> Duration.between(span.start(), span.end()))
        .reduce(Duration.ZERO, Duration::plus);
  }
}
