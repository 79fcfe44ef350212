package dev.stackroll.rollup.blocks;

import dev.stackroll.rollup.measures.Measures;
import dev.stackroll.rollup.measures.SumMeasure;
import dev.stackroll.rollup.measures.ValueSums;
import dev.stackroll.rollup.rows.HitRow;
import dev.stackroll.rollup.rows.Series;
import dev.stackroll.rollup.sketch.VisitorSketch;
import java.nio.ByteBuffer;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A row of a block that is being changed. Its sketch and values stay encoded unless they grow. */
final class BlockRow {
  /** The order is stored, so a new sum must come last. */
  static final List<SumMeasure> SUMS = List.of(SumMeasure.values());

  private static final byte[] NONE = {};

  /** This is about what a row takes before its values and details. */
  private static final int PLAIN_BYTES = 16;

  /** Tells the rows of one block apart. */
  record Name(long minute, String event, List<@Nullable String> values) {
    static Name of(HitRow.HitKey key) {
      return new Name(BlockKey.minuteOf(key.bucket()), key.series().event, key.series().values);
    }

    long place() {
      return BlockKey.placeOf(minute, Series.placeKeyOf(event, values));
    }
  }

  final Name name;
  final long[] sums = new long[SUMS.size()];
  long visitors;
  byte[] sketch = NONE;
  byte[] aggregates = NONE;

  BlockRow(Name name) {
    this.name = name;
  }

  void add(Measures delta) {
    for (int i = 0; i < sums.length; i++) {
      sums[i] += delta.get(SUMS.get(i));
    }
    if (!delta.visitors().isEmpty()) {
      VisitorSketch all = VisitorSketch.decodeBare(visitors, ByteBuffer.wrap(sketch));
      all.add(delta.visitors());
      sketch = all.encodeBare();
      visitors = all.count();
    }
    if (delta.values().size() > 0) {
      ValueSums all = aggregates.length == 0 ? new ValueSums() : ValueSums.decode(aggregates);
      all.add(delta.values());
      aggregates = all.encode();
    }
  }

  /** Neighbouring values share their beginnings, so each counts for half its length. */
  int estimatedBytes() {
    int bytes = PLAIN_BYTES + sketch.length + aggregates.length;
    for (String value : name.values()) {
      bytes += value == null ? 0 : value.length() / 2;
    }
    return bytes;
  }
}
