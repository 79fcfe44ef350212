package dev.stackroll.rollup;

import com.google.common.io.ByteArrayDataOutput;
import dev.stackroll.model.Binary;
import java.nio.ByteBuffer;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;

/** A stack's occurrences in one hour or one local day. */
final class StackBucket implements Row<StackBucket> {
  record BucketKey(String stackId, String granularity, Instant bucket) implements Key {
    @Override
    public int partition() {
      return Routing.partitionOfStack(stackId);
    }
  }

  private final BucketKey key;
  private Tally tally;

  private StackBucket(BucketKey key, Tally tally) {
    this.key = key;
    this.tally = tally;
  }

  static StackBucket hourOf(Occurrence occurrence) {
    return of(occurrence, "hour", occurrence.date().truncatedTo(ChronoUnit.HOURS));
  }

  static StackBucket dayOf(Occurrence occurrence) {
    return of(occurrence, "day", occurrence.localDay().atStartOfDay().toInstant(ZoneOffset.UTC));
  }

  private static StackBucket of(Occurrence occurrence, String granularity, Instant bucket) {
    return new StackBucket(
        new BucketKey(occurrence.stackId(), granularity, bucket), Tally.of(occurrence));
  }

  @Override
  public BucketKey key() {
    return key;
  }

  Tally tally() {
    return tally;
  }

  @Override
  public void add(StackBucket other) {
    tally = tally.plus(other.tally);
  }

  @Override
  public StackBucket copy() {
    return new StackBucket(key, tally);
  }

  void writeTo(ByteArrayDataOutput out) {
    Binary.putText(out, key.stackId());
    Binary.putText(out, key.granularity());
    CutCodec.putInstant(out, key.bucket());
    tally.writeTo(out);
  }

  static StackBucket readFrom(ByteBuffer in) {
    return new StackBucket(
        new BucketKey(Binary.text(in), Binary.text(in), CutCodec.instant(in)), Tally.readFrom(in));
  }
}
