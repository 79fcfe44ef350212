package dev.stackroll.rollup.rows;

import com.google.common.io.ByteArrayDataOutput;
import dev.stackroll.model.Binary;
import dev.stackroll.rollup.sketch.UserSketch;
import java.nio.ByteBuffer;

/** The users of all of a project's stacks in one hour or local day, and their event count. */
public final class ProjectBucketRow implements RollupRow<ProjectBucketRow> {
  public record ProjectKey(long projectId, RowBucket bucket) implements Key {
    @Override
    public int partition() {
      return Math.floorMod(projectId, WriteRouting.PARTITIONS);
    }
  }

  private final ProjectKey key;
  private final UserSketch users;
  private long events;

  private ProjectBucketRow(ProjectKey key, long events, UserSketch users) {
    this.key = key;
    this.events = events;
    this.users = users;
  }

  static ProjectBucketRow of(StackOccurrence occurrence, RowBucket bucket) {
    return new ProjectBucketRow(
        new ProjectKey(occurrence.projectId(), bucket), 1, occurrence.users());
  }

  @Override
  public ProjectKey key() {
    return key;
  }

  public long events() {
    return events;
  }

  public UserSketch users() {
    return users;
  }

  @Override
  public void add(ProjectBucketRow other) {
    events += other.events;
    users.add(other.users);
  }

  @Override
  public ProjectBucketRow copy() {
    return new ProjectBucketRow(key, events, users.copy());
  }

  @Override
  public int weight() {
    return 1 + users.weight();
  }

  void writeTo(ByteArrayDataOutput out) {
    out.writeLong(key.projectId());
    key.bucket().writeTo(out);
    out.writeLong(events);
    Binary.putBytes(out, users.encode());
  }

  static ProjectBucketRow readFrom(ByteBuffer in) {
    return new ProjectBucketRow(
        new ProjectKey(in.getLong(), RowBucket.readFrom(in)),
        in.getLong(),
        UserSketch.decode(Binary.readBytes(in)));
  }
}
