package dev.stackroll.rollup.rows;

import com.google.common.io.ByteArrayDataOutput;
import dev.stackroll.model.Binary;
import java.nio.ByteBuffer;
import java.time.Instant;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Consumer;

/** Encodes a cut for a writer on another node. This form is never stored. */
final class CutCodec {
  private static final byte COUNTERS = 1;
  private static final byte BUCKET = 2;
  private static final byte HIT = 3;
  private static final byte PROJECT = 4;

  private CutCodec() {}

  static byte[] encode(Cut cut) {
    return Binary.write(
        out -> {
          out.writeInt(cut.positions().size());
          for (var lane : cut.positions().entrySet()) {
            out.writeInt(lane.getKey());
            out.writeLong(lane.getValue());
          }
          for (RowDeltas rows : cut.byPartition().values()) {
            rows.ofKind(StackCountersRow.class).forEach(row -> put(out, COUNTERS, row::writeTo));
            rows.ofKind(StackBucketRow.class).forEach(row -> put(out, BUCKET, row::writeTo));
            rows.ofKind(ProjectBucketRow.class).forEach(row -> put(out, PROJECT, row::writeTo));
            rows.ofKind(HitRow.class).forEach(row -> put(out, HIT, row::writeTo));
          }
        });
  }

  static Cut decode(byte[] bytes) {
    return Binary.read("A cut from another node", bytes, CutCodec::read);
  }

  static void putInstant(ByteArrayDataOutput out, Instant instant) {
    out.writeLong(instant.getEpochSecond());
    out.writeInt(instant.getNano());
  }

  static Instant instant(ByteBuffer in) {
    return Instant.ofEpochSecond(in.getLong(), in.getInt());
  }

  private static void put(ByteArrayDataOutput out, byte kind, Consumer<ByteArrayDataOutput> row) {
    out.writeByte(kind);
    row.accept(out);
  }

  private static Cut read(ByteBuffer in) {
    Map<Integer, Long> positions = new HashMap<>();
    for (int left = in.getInt(); left > 0; left--) {
      positions.put(in.getInt(), in.getLong());
    }
    var rows = new RowBuffer();
    while (in.hasRemaining()) {
      RollupRow<?> row =
          switch (in.get()) {
            case COUNTERS -> StackCountersRow.readFrom(in);
            case BUCKET -> StackBucketRow.readFrom(in);
            case PROJECT -> ProjectBucketRow.readFrom(in);
            case HIT -> HitRow.readFrom(in);
            default -> throw new IllegalArgumentException("unknown kind of row");
          };
      rows.add(row);
    }
    return rows.seal(positions);
  }
}
