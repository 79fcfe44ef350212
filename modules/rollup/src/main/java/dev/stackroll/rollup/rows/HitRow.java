package dev.stackroll.rollup.rows;

import com.google.common.io.ByteArrayDataOutput;
import dev.stackroll.model.Binary;
import dev.stackroll.model.analytics.RollupTier;
import dev.stackroll.rollup.measures.Measures;
import dev.stackroll.rollup.measures.SumMeasure;
import dev.stackroll.rollup.measures.ValueSums;
import dev.stackroll.rollup.sketch.VisitorSketch;
import java.nio.ByteBuffer;
import java.time.Instant;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** An analytics row: the measures of one series in one bucket of one tier. */
public record HitRow(HitKey key, Measures measures) implements RollupRow<HitRow> {

  public record HitKey(Series series, RollupTier tier, Instant bucket) implements Key {
    @Override
    public int partition() {
      return series.partition();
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
    for (SumMeasure sum : SumMeasure.values()) {
      out.writeLong(measures.get(sum));
    }
  }

  static HitRow readFrom(ByteBuffer in) {
    var series =
        new Series(
            in.getLong(),
            in.getInt(),
            Binary.readText(in),
            Stream.<@Nullable String>generate(() -> Binary.readOptionalText(in))
                .limit(in.get())
                .toList());
    var key = new HitKey(series, RollupTier.valueOf(Binary.readText(in)), CutCodec.instant(in));
    var measures =
        new Measures(
            VisitorSketch.decode(Binary.readBytes(in)), ValueSums.decode(Binary.readBytes(in)));
    for (SumMeasure sum : SumMeasure.values()) {
      measures.add(sum, in.getLong());
    }
    return new HitRow(key, measures);
  }
}
