package dev.stackroll.bench.faults;

import com.google.common.collect.Comparators;
import java.time.Instant;

/** A total, and the dates of its first and last event. */
record Tally(long total, Instant first, Instant last) {
  static final Tally NONE = undated(0);

  /** For a figure that comes with no dates. */
  static Tally undated(long total) {
    return new Tally(total, Instant.EPOCH, Instant.EPOCH);
  }

  Tally plus(Tally other) {
    return new Tally(
        total + other.total,
        Comparators.min(first, other.first),
        Comparators.max(last, other.last));
  }
}
