package dev.stackroll.rollup.rows;

import com.google.common.hash.Hashing;
import dev.stackroll.model.Binary;
import dev.stackroll.model.analytics.Hit;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** The rows of one definition, event and combination of values, through all tiers and buckets. */
public final class Series {
  public final long projectId;
  public final int definition;
  public final String event;

  /** The values follow the order of the definition's dimensions. A missing one is null. */
  public final List<@Nullable String> values;

  private final int hashCode;
  private volatile @Nullable UUID key;
  private volatile @Nullable UUID placeKey;

  public Series(long projectId, int definition, String event, List<@Nullable String> values) {
    this.projectId = projectId;
    this.definition = definition;
    this.event = event;
    this.values = values;
    hashCode =
        31 * (31 * (31 * Long.hashCode(projectId) + definition) + event.hashCode())
            + values.hashCode();
  }

  /** This hash of the values decides the series' partition. */
  private UUID key() {
    UUID known = key;
    if (known == null) {
      known = keyOf(values);
      key = known;
    }
    return known;
  }

  /** This hash decides the series' place among the blocks. */
  public UUID placeKey() {
    UUID known = placeKey;
    if (known == null) {
      known = Hit.isStacked(event) ? placeKeyOf(event, values) : key();
      placeKey = known;
    }
    return known;
  }

  /**
   * Stacked events of all types share their blocks. Their names must tell their places apart, or a
   * flood of types would make a block that cannot be split.
   */
  public static UUID placeKeyOf(String event, List<@Nullable String> values) {
    List<@Nullable String> texts = new ArrayList<>(values);
    if (Hit.isStacked(event)) {
      texts.add(event);
    }
    return keyOf(texts);
  }

  private static UUID keyOf(List<@Nullable String> values) {
    byte[] encoded = Binary.write(out -> values.forEach(value -> Binary.putText(out, value)));
    ByteBuffer hash = ByteBuffer.wrap(Hashing.sha256().hashBytes(encoded).asBytes());
    return new UUID(hash.getLong(), hash.getLong());
  }

  public int partition() {
    return Math.floorMod(
        key().getLeastSignificantBits() + projectId + definition, WriteRouting.PARTITIONS);
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Series that
        && hashCode == that.hashCode
        && projectId == that.projectId
        && definition == that.definition
        && event.equals(that.event)
        && values.equals(that.values);
  }

  @Override
  public int hashCode() {
    return hashCode;
  }
}
