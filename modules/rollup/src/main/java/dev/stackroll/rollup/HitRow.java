package dev.stackroll.rollup;

import dev.stackroll.model.analytics.Tier;
import dev.stackroll.rollup.analytics.Measures;
import java.time.Instant;

/** A series in one bucket of one tier. */
record HitRow(HitKey key, Measures measures) implements Row<HitRow> {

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
}
