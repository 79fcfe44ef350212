package dev.stackroll.rollup.rows;

import com.google.common.io.ByteArrayDataOutput;
import dev.stackroll.model.TimeRange;
import dev.stackroll.model.analytics.RollupTier;
import dev.stackroll.postgres.Sql;
import io.vertx.sqlclient.Row;
import java.nio.ByteBuffer;
import java.time.Instant;
import java.time.ZoneId;
import java.util.Comparator;

/**
 * The hour or the local day that a stack's or a project's row covers.
 *
 * @param start the bucket as {@link RollupTier} writes it
 */
public record RowBucket(RollupTier tier, Instant start) implements Comparable<RowBucket> {
  private static final Comparator<RowBucket> ORDER =
      Comparator.comparing(RowBucket::granularity).thenComparing(RowBucket::start);

  /** Reads the columns {@code granularity} and {@code bucket}. */
  public static RowBucket read(Row row) {
    boolean isDay = row.getString("granularity").equals(RollupTier.DAY.key());
    return new RowBucket(isDay ? RollupTier.DAY : RollupTier.HOUR, Sql.instant(row, "bucket"));
  }

  public String granularity() {
    return tier == RollupTier.DAY ? "day" : "hour";
  }

  /** Gives the time that it covers, for a project in this zone. */
  public TimeRange span(ZoneId zone) {
    return new TimeRange(tier.startOf(start, zone), tier.startOf(tier.next(start), zone));
  }

  @Override
  public int compareTo(RowBucket other) {
    return ORDER.compare(this, other);
  }

  void writeTo(ByteArrayDataOutput out) {
    out.writeBoolean(tier == RollupTier.DAY);
    CutCodec.putInstant(out, start);
  }

  static RowBucket readFrom(ByteBuffer in) {
    return new RowBucket(in.get() != 0 ? RollupTier.DAY : RollupTier.HOUR, CutCodec.instant(in));
  }
}
