package dev.stackroll.rollup.rows;

import com.google.common.io.ByteArrayDataOutput;
import dev.stackroll.model.Binary;
import dev.stackroll.rollup.sketch.UserSketch;
import java.nio.ByteBuffer;

/** A stack's occurrences and users in one hour or one local day. */
public final class StackBucketRow implements RollupRow<StackBucketRow> {
  public record BucketKey(String stackId, RowBucket bucket) implements Key {
    @Override
    public int partition() {
      return WriteRouting.partitionOfStack(stackId);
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

  static StackBucketRow of(StackOccurrence occurrence, RowBucket bucket) {
    return new StackBucketRow(
        new BucketKey(occurrence.stackId(), bucket),
        OccurrenceTally.of(occurrence),
        occurrence.users());
  }

  @Override
  public BucketKey key() {
    return key;
  }

  public OccurrenceTally tally() {
    return tally;
  }

  public UserSketch users() {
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
        new BucketKey(Binary.readText(in), RowBucket.readFrom(in)),
        OccurrenceTally.readFrom(in),
        UserSketch.decode(Binary.readBytes(in)));
  }
}
