package dev.stackroll.rollup;

import com.google.common.io.ByteArrayDataOutput;
import dev.stackroll.model.Binary;
import java.nio.ByteBuffer;

/** The users of all of a project's stacks in one hour or local day, and their event count. */
final class ProjectBucketRow implements RollupRow<ProjectBucketRow> {
  record ProjectKey(long projectId, Bucket bucket) implements Key {
    @Override
    public int partition() {
      return Math.floorMod(projectId, Routing.PARTITIONS);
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

  static ProjectBucketRow of(Occurrence occurrence, Bucket bucket) {
    return new ProjectBucketRow(
        new ProjectKey(occurrence.projectId(), bucket), 1, occurrence.users());
  }

  @Override
  public ProjectKey key() {
    return key;
  }

  long events() {
    return events;
  }

  UserSketch users() {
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
        new ProjectKey(in.getLong(), Bucket.readFrom(in)),
        in.getLong(),
        UserSketch.decode(Binary.bytes(in)));
  }
}
