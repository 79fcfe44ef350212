package dev.stackroll.rollup.blocks;

import dev.stackroll.model.analytics.Hit;
import dev.stackroll.model.analytics.RollupDefinition;
import dev.stackroll.model.analytics.RollupTier;
import dev.stackroll.postgres.ColumnArrays;
import dev.stackroll.rollup.rows.HitRow;
import dev.stackroll.rollup.rows.Series;
import io.vertx.sqlclient.Row;
import java.time.Instant;
import java.util.Collection;
import java.util.Comparator;
import java.util.Locale;
import java.util.UUID;
import java.util.function.Function;

/**
 * Says where a row belongs, or where a block starts. The keys that differ only in their place form
 * a <em>sequence</em>, in which a block holds the rows from its own place to the next block's.
 *
 * @param event as {@link #eventOf} gives it
 * @param place orders rows by their bucket, and then by a hash of their values
 */
public record BlockKey(
    long projectId, int definition, RollupTier tier, String event, int partition, long place)
    implements Comparable<BlockKey> {
  /** The minutes of ten thousand years fit in the other bits of a place. */
  private static final int HASH_BITS = 28;

  private static final int SECONDS_PER_MINUTE = 60;

  private static final Comparator<BlockKey> ORDER =
      Comparator.comparingLong(BlockKey::projectId)
          .thenComparingInt(BlockKey::definition)
          .thenComparing(BlockKey::tier)
          .thenComparing(BlockKey::event)
          .thenComparingInt(BlockKey::partition)
          .thenComparingLong(BlockKey::place);

  public static BlockKey of(HitRow.HitKey row) {
    Series series = row.series();
    return new BlockKey(
        series.projectId,
        series.definition,
        row.tier(),
        eventOf(series.event),
        series.partition(),
        placeOf(minuteOf(row.bucket()), series.placeKey()));
  }

  /** All stacked events share their blocks, so that one read finds those of every type. */
  public static String eventOf(String name) {
    return Hit.isStacked(name) ? RollupDefinition.ANY_STACKED : name;
  }

  /** Blocks write a bucket as minutes since 1970. */
  public static long minuteOf(Instant bucket) {
    return Math.floorDiv(bucket.getEpochSecond(), SECONDS_PER_MINUTE);
  }

  public static Instant bucketAt(long minute) {
    return Instant.ofEpochSecond(minute * SECONDS_PER_MINUTE);
  }

  public static long firstPlaceOf(long minute) {
    return minute << HASH_BITS;
  }

  static long placeOf(long minute, UUID placeKey) {
    return firstPlaceOf(minute) | (placeKey.getMostSignificantBits() >>> (Long.SIZE - HASH_BITS));
  }

  public static BlockKey read(Row block) {
    return new BlockKey(
        block.getLong("project_id"),
        block.getInteger("definition"),
        RollupTier.valueOf(block.getString("tier").toUpperCase(Locale.ROOT)),
        block.getString("event"),
        block.getInteger("partition"),
        block.getLong("start"));
  }

  /** Gives the columns of the primary key, in its order. */
  static <T> ColumnArrays<T> columns(Collection<T> items, Function<T, BlockKey> key) {
    return ColumnArrays.of(items)
        .bigint(item -> key.apply(item).projectId)
        .integer(item -> key.apply(item).definition)
        .text(item -> key.apply(item).tier.key())
        .text(item -> key.apply(item).event)
        .integer(item -> key.apply(item).partition)
        .bigint(item -> key.apply(item).place);
  }

  BlockKey at(long otherPlace) {
    return new BlockKey(projectId, definition, tier, event, partition, otherPlace);
  }

  BlockKey startOfSequence() {
    return at(Long.MIN_VALUE);
  }

  @Override
  public int compareTo(BlockKey other) {
    return ORDER.compare(this, other);
  }
}
