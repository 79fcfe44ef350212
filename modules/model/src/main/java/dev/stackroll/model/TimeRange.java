package dev.stackroll.model;

import com.google.common.collect.Comparators;
import java.time.Instant;

/** A half-open span of time: {@code start} is inside it and {@code end} is not. */
public record TimeRange(Instant start, Instant end) {
  /** A range with no lower bound starts here. No stored date is earlier. */
  public static final Instant EARLIEST = Instant.parse("0001-01-01T00:00:00Z");

  /** A range with no upper bound ends here. Every stored date is earlier. */
  public static final Instant LATEST = Instant.parse("+10000-01-01T00:00:00Z");

  public static final TimeRange ALL = new TimeRange(EARLIEST, LATEST);
  public static final TimeRange NONE = new TimeRange(EARLIEST, EARLIEST);

  public TimeRange {
    if (end.isBefore(start)) {
      throw new IllegalArgumentException("A range ends at %s, before %s".formatted(end, start));
    }
  }

  public boolean contains(Instant instant) {
    return !instant.isBefore(start) && instant.isBefore(end);
  }

  /** Gives the shortest range that holds both this one and the other. */
  public TimeRange span(TimeRange other) {
    return new TimeRange(Comparators.min(start, other.start), Comparators.max(end, other.end));
  }

  /** Gives the part from this time on, which may be empty. */
  public TimeRange from(Instant earliest) {
    return new TimeRange(Comparators.min(Comparators.max(start, earliest), end), end);
  }

  /** Gives the part before this time, which may be empty. */
  public TimeRange until(Instant latest) {
    return new TimeRange(start, from(latest).start);
  }
}
