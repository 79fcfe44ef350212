package dev.stackroll.rollup;

import com.google.common.io.ByteArrayDataOutput;
import dev.stackroll.model.Binary;
import dev.stackroll.model.analytics.Tier;
import dev.stackroll.rollup.analytics.Measures;
import dev.stackroll.rollup.analytics.Sum;
import dev.stackroll.rollup.analytics.ValueSums;
import dev.stackroll.rollup.analytics.VisitorSketch;
import java.nio.ByteBuffer;
import java.time.Instant;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** An analytics row: the measures of one series in one bucket of one tier. */
record HitRow(HitKey key, Measures measures) implements RollupRow<HitRow> {

  record HitKey(Series series, Tier tier, Instant bucket) implements Key {
    @Override
    public int partition() {
      return series.partition();
    }

    Slice slice() {
      return Slice.holding(series.projectId, tier, bucket);
    }
  }

  @Override
  public void add(HitRow other) {
    measures.add(other.measures);
  }

  @Override
  public HitRow copy() {
    return new HitRow(key, measures.copy());
  }

  @Override
  public int weight() {
    return measures.weight();
  }

  void writeTo(ByteArrayDataOutput out) {
    Series series = key.series();
    out.writeLong(series.projectId);
    out.writeInt(series.definition);
    Binary.putText(out, series.event);
    out.writeByte(series.values.size());
    series.values.forEach(value -> Binary.putText(out, value));
    Binary.putText(out, key.tier().name());
    CutCodec.putInstant(out, key.bucket());
    Binary.putBytes(out, measures.visitors().encode());
    Binary.putBytes(out, measures.values().encode());
    for (Sum sum : Sum.values()) {
      out.writeLong(measures.get(sum));
    }
  }

  static HitRow readFrom(ByteBuffer in) {
    var series =
        new Series(
            in.getLong(),
            in.getInt(),
            Binary.text(in),
            Stream.<@Nullable String>generate(() -> Binary.optionalText(in))
                .limit(in.get())
                .toList());
    var key = new HitKey(series, Tier.valueOf(Binary.text(in)), CutCodec.instant(in));
    var measures =
        new Measures(VisitorSketch.decode(Binary.bytes(in)), ValueSums.decode(Binary.bytes(in)));
    for (Sum sum : Sum.values()) {
      measures.add(sum, in.getLong());
    }
    return new HitRow(key, measures);
  }
}
