package dev.stackroll.rollup;

import com.google.common.collect.Comparators;
import com.google.common.io.ByteArrayDataOutput;
import java.nio.ByteBuffer;
import java.time.Instant;

/** How many occurrences there were, and the dates of the earliest and the latest. */
record Tally(long total, Instant first, Instant last) {
  static Tally of(Occurrence occurrence) {
    return new Tally(occurrence.count(), occurrence.date(), occurrence.date());
  }

  Tally plus(Tally other) {
    return new Tally(
        total + other.total,
        Comparators.min(first, other.first),
        Comparators.max(last, other.last));
  }

  void writeTo(ByteArrayDataOutput out) {
    out.writeLong(total);
    CutCodec.putInstant(out, first);
    CutCodec.putInstant(out, last);
  }

  static Tally readFrom(ByteBuffer in) {
    return new Tally(in.getLong(), CutCodec.instant(in), CutCodec.instant(in));
  }
}
