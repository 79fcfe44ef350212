package dev.stackroll.analytics.query.model;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The order of rows. Ties go by bucket and then by dimensions, so pages never overlap. */
public final class RowOrder implements Comparator<TableRow> {
  /**
   * One of the things to order by.
   *
   * @param canRankByCeilings true if a row can only move down when its visitors turn out to be
   *     fewer
   */
  public record Key(
      Comparator<TableRow> comparator, boolean needsVisitors, boolean canRankByCeilings) {}

  private final List<Key> keys;

  public RowOrder(List<Key> asked, int dimensions) {
    keys = new ArrayList<>(asked);
    keys.add(byBucket(false));
    IntStream.range(0, dimensions).forEach(index -> keys.add(byDimension(index, false)));
  }

  public static Key byBucket(boolean descending) {
    return new Key(directed(Comparator.comparingInt(TableRow::position), descending), false, true);
  }

  /** A missing value comes last either way. */
  public static Key byDimension(int index, boolean descending) {
    Comparator<@Nullable String> values =
        Comparator.nullsLast(directed(Comparator.<String>naturalOrder(), descending));
    return new Key(
        (one, other) -> values.compare(one.group().get(index), other.group().get(index)),
        false,
        true);
  }

  public static Key byMetric(int column, Metric metric, boolean descending) {
    boolean visitors = metric.needsVisitors();
    return new Key(
        directed(Comparator.<TableRow>comparingDouble(row -> row.values()[column]), descending),
        visitors,
        !visitors || (descending && metric instanceof Metric.Aggregate));
  }

  private static <T> Comparator<T> directed(Comparator<T> ascending, boolean descending) {
    return descending ? ascending.reversed() : ascending;
  }

  @Override
  public int compare(TableRow one, TableRow other) {
    for (Key key : keys) {
      int sign = key.comparator().compare(one, other);
      if (sign != 0) {
        return sign;
      }
    }
    return 0;
  }

  /** Says whether rows whose visitors are only ceilings can be ruled out of a page. */
  public boolean canRankByCeilings() {
    return keys.get(0).canRankByCeilings();
  }

  /** Says whether a row whose visitors are a ceiling might come before a row that is known. */
  public boolean mayPrecede(TableRow ceiling, TableRow known) {
    return keys.stream().anyMatch(Key::needsVisitors)
        ? keys.get(0).comparator().compare(ceiling, known) <= 0
        : compare(ceiling, known) < 0;
  }
}
