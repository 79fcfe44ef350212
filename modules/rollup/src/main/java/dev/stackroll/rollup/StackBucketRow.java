package dev.stackroll.rollup;

import com.google.common.io.ByteArrayDataOutput;
import dev.stackroll.model.Binary;
import java.nio.ByteBuffer;

/** A stack's occurrences and users in one hour or one local day. */
final class StackBucketRow implements RollupRow<StackBucketRow> {
  record BucketKey(String stackId, Bucket bucket) implements Key {
    @Override
    public int partition() {
      return Routing.partitionOfStack(stackId);
    }
  }

  private final BucketKey key;
  private final UserSketch users;
  private OccurrenceTally tally;

  private StackBucketRow(BucketKey key, OccurrenceTally tally, UserSketch users) {
    this.key = key;
    this.tally = tally;
    this.users = users;
  }

  static StackBucketRow of(Occurrence occurrence, Bucket bucket) {
    return new StackBucketRow(
        new BucketKey(occurrence.stackId(), bucket),
        OccurrenceTally.of(occurrence),
        occurrence.users());
  }

  @Override
  public BucketKey key() {
    return key;
  }

  OccurrenceTally tally() {
    return tally;
  }

  UserSketch users() {
    return users;
  }

  @Override
  public void add(StackBucketRow other) {
    tally = tally.plus(other.tally);
    users.add(other.users);
  }

  @Override
  public StackBucketRow copy() {
    return new StackBucketRow(key, tally, users.copy());
  }

  @Override
  public int weight() {
    return 1 + users.weight();
  }

  void writeTo(ByteArrayDataOutput out) {
    Binary.putText(out, key.stackId());
    key.bucket().writeTo(out);
    tally.writeTo(out);
    Binary.putBytes(out, users.encode());
  }

  static StackBucketRow readFrom(ByteBuffer in) {
    return new StackBucketRow(
        new BucketKey(Binary.text(in), Bucket.readFrom(in)),
        OccurrenceTally.readFrom(in),
        UserSketch.decode(Binary.bytes(in)));
  }
}
