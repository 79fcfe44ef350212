package dev.stackroll.rollup.rows;

import com.google.common.collect.Comparators;
import com.google.common.io.ByteArrayDataOutput;
import java.nio.ByteBuffer;
import java.time.Instant;

/** How many occurrences there were, and the dates of the earliest and the latest. */
public record OccurrenceTally(long total, Instant first, Instant last) {
  static OccurrenceTally of(StackOccurrence occurrence) {
    return new OccurrenceTally(occurrence.count(), occurrence.date(), occurrence.date());
  }

  public OccurrenceTally plus(OccurrenceTally other) {
    return new OccurrenceTally(
        total + other.total,
        Comparators.min(first, other.first),
        Comparators.max(last, other.last));
  }

  void writeTo(ByteArrayDataOutput out) {
    out.writeLong(total);
    CutCodec.putInstant(out, first);
    CutCodec.putInstant(out, last);
  }

  static OccurrenceTally readFrom(ByteBuffer in) {
    return new OccurrenceTally(in.getLong(), CutCodec.instant(in), CutCodec.instant(in));
  }
}
