package dev.stackroll.rollup.blocks;

import com.google.common.math.LongMath;
import dev.stackroll.rollup.rows.HitRow;
import java.math.RoundingMode;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** The rows of one block while they are changed. */
final class OpenBlock {
  /** Larger blocks pack and read a little better, but changing one row rewrites its whole block. */
  private static final int MAX_BYTES = 4_096;

  private final BlockKey key;
  private final Map<BlockRow.Name, BlockRow> rows = new LinkedHashMap<>();

  OpenBlock(BlockKey key) {
    this.key = key;
  }

  void addStored(BlockCursor stored) {
    BlockRow row = stored.copyRow();
    rows.put(row.name, row);
  }

  void add(HitRow delta) {
    rows.computeIfAbsent(BlockRow.Name.of(delta.key()), BlockRow::new).add(delta.measures());
  }

  void removeBefore(long minute) {
    rows.keySet().removeIf(name -> name.minute() < minute);
  }

  boolean isEmpty() {
    return rows.isEmpty();
  }

  /**
   * Gives several blocks of about the same size if it has outgrown one, and none if it is empty.
   */
  List<PackedBlock> pack() {
    long bytes = 0;
    for (BlockRow row : rows.values()) {
      bytes += row.estimatedBytes();
    }
    if (bytes > MAX_BYTES && rows.size() > 1) {
      return split(bytes / LongMath.divide(bytes, MAX_BYTES, RoundingMode.CEILING));
    }
    return isEmpty() ? List.of() : List.of(new PackedBlock(key, List.copyOf(rows.values())));
  }

  /** Rows whose hashes collide have one place, and so must stay together. */
  private List<PackedBlock> split(long bytesEach) {
    Map<Long, List<BlockRow>> byPlace = new TreeMap<>();
    for (BlockRow row : rows.values()) {
      byPlace.computeIfAbsent(row.name.place(), first -> new ArrayList<>(1)).add(row);
    }
    List<PackedBlock> blocks = new ArrayList<>();
    List<BlockRow> part = new ArrayList<>();
    BlockKey start = key;
    long bytes = 0;
    for (var place : byPlace.entrySet()) {
      int more = place.getValue().stream().mapToInt(BlockRow::estimatedBytes).sum();
      if (bytes >= bytesEach || (bytes > 0 && bytes + more > MAX_BYTES)) {
        blocks.add(new PackedBlock(start, part));
        start = key.at(place.getKey());
        part.clear();
        bytes = 0;
      }
      part.addAll(place.getValue());
      bytes += more;
    }
    blocks.add(new PackedBlock(start, part));
    return blocks;
  }
}
