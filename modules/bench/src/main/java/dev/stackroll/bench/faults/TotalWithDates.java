package dev.stackroll.bench.faults;

import com.google.common.collect.Comparators;
import java.time.Instant;

/** A total, and the dates of its first and last event. */
record TotalWithDates(long total, Instant first, Instant last) {
  static final TotalWithDates NONE = undated(0);

  /** For a figure that comes with no dates. */
  static TotalWithDates undated(long total) {
    return new TotalWithDates(total, Instant.EPOCH, Instant.EPOCH);
  }

  TotalWithDates plus(TotalWithDates other) {
    return new TotalWithDates(
        total + other.total,
        Comparators.min(first, other.first),
        Comparators.max(last, other.last));
  }
}
