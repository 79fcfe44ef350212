package dev.stackroll.rollup;

import com.google.common.io.ByteArrayDataOutput;
import dev.stackroll.model.Binary;
import java.nio.ByteBuffer;

/** A stack's occurrences and users in one hour or one local day. */
final class StackBucket implements Row<StackBucket> {
  record BucketKey(String stackId, Bucket bucket) implements Key {
    @Override
    public int partition() {
      return Routing.partitionOfStack(stackId);
    }
  }

  private final BucketKey key;
  private final UserSketch users;
  private Tally tally;

  private StackBucket(BucketKey key, Tally tally, UserSketch users) {
    this.key = key;
    this.tally = tally;
    this.users = users;
  }

  static StackBucket of(Occurrence occurrence, Bucket bucket) {
    return new StackBucket(
        new BucketKey(occurrence.stackId(), bucket), Tally.of(occurrence), occurrence.users());
  }

  @Override
  public BucketKey key() {
    return key;
  }

  Tally tally() {
    return tally;
  }

  UserSketch users() {
    return users;
  }

  @Override
  public void add(StackBucket other) {
    tally = tally.plus(other.tally);
    users.add(other.users);
  }

  @Override
  public StackBucket copy() {
    return new StackBucket(key, tally, users.copy());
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

  static StackBucket readFrom(ByteBuffer in) {
    return new StackBucket(
        new BucketKey(Binary.text(in), Bucket.readFrom(in)),
        Tally.readFrom(in),
        UserSketch.decode(Binary.bytes(in)));
  }
}
