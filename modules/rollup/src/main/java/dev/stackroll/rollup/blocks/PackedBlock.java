package dev.stackroll.rollup.blocks;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.google.common.collect.Maps;
import dev.stackroll.model.analytics.RollupDefinition;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Map;

/** Encodes some rows as the columns of one block. {@link BlockCursor} reads them back. */
final class PackedBlock {
  /** In the byte that says which sums are not zero, this bit says that the row has aggregates. */
  static final int HAS_AGGREGATES = 0x80;

  private static final int MAX_ROW_BYTES =
      Varints.MAX_BYTES * (5 + RollupDefinition.MAX_DIMENSIONS + BlockRow.SUMS.size());

  final BlockKey key;
  final long firstMinute;
  final long lastMinute;
  final byte[] textBits;
  final byte[] sums;
  final byte[] details;

  /** There must be at least one row. */
  PackedBlock(BlockKey key, List<BlockRow> unsorted) {
    this.key = key;
    List<BlockRow> rows = new ArrayList<>(unsorted);
    rows.sort(Comparator.comparingLong(row -> row.name.minute()));
    firstMinute = rows.get(0).name.minute();
    lastMinute = rows.get(rows.size() - 1).name.minute();
    Map<String, Integer> numbers = Maps.newHashMapWithExpectedSize(rows.size());
    int detailBytes = 0;
    for (BlockRow row : rows) {
      numbers.put(row.name.event(), 0);
      row.name.values().forEach(value -> numbers.put(value, 0));
      detailBytes += row.sketch.length + row.aggregates.length;
    }
    numbers.remove(null);
    textBits = TextBits.of(numbers.keySet());
    sums = encodeSums(rows, numbers);
    ByteBuffer out = ByteBuffer.allocate(detailBytes);
    rows.forEach(row -> out.put(row.sketch).put(row.aggregates));
    details = out.array();
  }

  /** This also gives each text its number. */
  private static byte[] encodeSums(List<BlockRow> rows, Map<String, Integer> numbers) {
    String[] texts = numbers.keySet().toArray(String[]::new);
    Arrays.sort(texts);
    int room = (rows.size() + 1) * MAX_ROW_BYTES;
    for (int i = 0; i < texts.length; i++) {
      numbers.put(texts[i], i + 1);
      room += 2 * Varints.MAX_BYTES + 3 * texts[i].length();
    }
    ByteBuffer out = ByteBuffer.allocate(room);
    Varints.put(out, rows.get(0).name.values().size());
    putTexts(out, texts);
    long minute = 0;
    for (BlockRow row : rows) {
      Varints.putSigned(out, row.name.minute() - minute);
      minute = row.name.minute();
      Varints.put(out, requireNonNull(numbers.get(row.name.event())));
      row.name.values().forEach(value -> Varints.put(out, numbers.getOrDefault(value, 0)));
      putFigures(out, row);
    }
    return Arrays.copyOf(out.array(), out.position());
  }

  /** Each text leaves out the beginning that it shares with the one before. */
  private static void putTexts(ByteBuffer out, String[] texts) {
    Varints.put(out, texts.length);
    byte[] previous = {};
    for (String text : texts) {
      byte[] bytes = text.getBytes(UTF_8);
      int shared = Math.max(0, Arrays.mismatch(previous, bytes));
      Varints.put(out, shared);
      Varints.put(out, bytes.length - shared);
      out.put(bytes, shared, bytes.length - shared);
      previous = bytes;
    }
  }

  private static void putFigures(ByteBuffer out, BlockRow row) {
    Varints.put(out, row.visitors);
    int present = row.aggregates.length == 0 ? 0 : HAS_AGGREGATES;
    for (int i = 0; i < row.sums.length; i++) {
      present |= row.sums[i] == 0 ? 0 : 1 << i;
    }
    out.put((byte) present);
    for (long sum : row.sums) {
      if (sum != 0) {
        Varints.putSigned(out, sum);
      }
    }
    if (row.aggregates.length > 0) {
      Varints.put(out, row.aggregates.length);
    }
  }
}
