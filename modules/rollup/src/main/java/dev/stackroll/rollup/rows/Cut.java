package dev.stackroll.rollup.rows;

import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonValue;
import com.google.common.collect.Maps;
import java.util.Map;

/**
 * The deltas of some lanes' events, from each lane's previous cut up to a position. It never
 * changes, and a partition applies it at most once however often it is sent.
 */
public final class Cut {
  private final Map<Integer, Long> positions;
  private final Map<Integer, RowDeltas> byPartition;

  Cut(Map<Integer, Long> positions, Map<Integer, RowDeltas> byPartition) {
    this.positions = Map.copyOf(positions);
    this.byPartition = Map.copyOf(byPartition);
  }

  /** Returns the position of the cut's last event in each of its lanes. */
  public Map<Integer, Long> positions() {
    return positions;
  }

  public int rowCount() {
    return byPartition.values().stream().mapToInt(RowDeltas::size).sum();
  }

  public Map<Integer, RowDeltas> byPartition() {
    return byPartition;
  }

  public Cut shareOf(int writer, int writers) {
    return writers == 1
        ? this
        : new Cut(
            positions,
            Maps.filterKeys(byPartition, p -> WriteRouting.writerOf(p, writers) == writer));
  }

  /**
   * Moves a partition's positions up to this cut, unless the partition has applied it before.
   *
   * <p>The whole cut is skipped if any of its lanes has reached it. Its lanes differ only for a cut
   * whose worker has been replaced. Its successors send each lane again, so skipping it loses
   * nothing.
   *
   * @param reached the last position that the partition has applied in each lane
   * @return whether the partition must apply the cut's rows
   */
  public boolean advance(Long[] reached) {
    if (positions.entrySet().stream().anyMatch(lane -> lane.getValue() <= reached[lane.getKey()])) {
      return false;
    }
    positions.forEach((lane, position) -> reached[lane] = position);
    return true;
  }

  @JsonValue
  public byte[] encode() {
    return CutCodec.encode(this);
  }

  @JsonCreator(mode = JsonCreator.Mode.DELEGATING)
  public static Cut decode(byte[] bytes) {
    return CutCodec.decode(bytes);
  }
}
