package dev.stackroll.rollup;

import com.google.common.io.ByteArrayDataOutput;
import dev.stackroll.catalog.Sql;
import dev.stackroll.model.analytics.Tier;
import java.nio.ByteBuffer;
import java.time.Instant;
import java.util.Comparator;

/**
 * The hour or the local day that a stack's or a project's row covers.
 *
 * @param start the bucket as {@link Tier} writes it
 */
public record Bucket(Tier tier, Instant start) implements Comparable<Bucket> {
  private static final Comparator<Bucket> ORDER =
      Comparator.comparing(Bucket::granularity).thenComparing(Bucket::start);

  /** Reads the columns {@code granularity} and {@code bucket}. */
  static Bucket read(io.vertx.sqlclient.Row row) {
    return new Bucket(
        row.getString("granularity").equals(Tier.DAY.key()) ? Tier.DAY : Tier.HOUR,
        Sql.instant(row, "bucket"));
  }

  public String granularity() {
    return tier == Tier.DAY ? "day" : "hour";
  }

  @Override
  public int compareTo(Bucket other) {
    return ORDER.compare(this, other);
  }

  void writeTo(ByteArrayDataOutput out) {
    out.writeBoolean(tier == Tier.DAY);
    CutCodec.putInstant(out, start);
  }

  static Bucket readFrom(ByteBuffer in) {
    return new Bucket(in.get() != 0 ? Tier.DAY : Tier.HOUR, CutCodec.instant(in));
  }
}
