package dev.stackroll.analytics.query;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The order of rows. Ties go by bucket and then by dimensions, so pages never overlap. */
final class Order implements Comparator<Entry> {
  /**
   * One of the things to order by.
   *
   * @param bearsCeilings true if a row can only move down when its visitors turn out to be fewer
   */
  record Key(Comparator<Entry> comparator, boolean needsVisitors, boolean bearsCeilings) {}

  private final List<Key> keys;

  Order(List<Key> asked, int dimensions) {
    keys = new ArrayList<>(asked);
    keys.add(byBucket(false));
    IntStream.range(0, dimensions).forEach(index -> keys.add(byDimension(index, false)));
  }

  static Key byBucket(boolean descending) {
    return new Key(directed(Comparator.comparingInt(Entry::position), descending), false, true);
  }

  /** A missing value comes last either way. */
  static Key byDimension(int index, boolean descending) {
    Comparator<@Nullable String> values =
        Comparator.nullsLast(directed(Comparator.<String>naturalOrder(), descending));
    return new Key(
        (one, other) -> values.compare(one.group().get(index), other.group().get(index)),
        false,
        true);
  }

  static Key byMetric(int column, Metric metric, boolean descending) {
    boolean visitors = metric.needsVisitors();
    return new Key(
        directed(Comparator.<Entry>comparingDouble(row -> row.values()[column]), descending),
        visitors,
        !visitors || (descending && metric instanceof Metric.Aggregate));
  }

  private static <T> Comparator<T> directed(Comparator<T> ascending, boolean descending) {
    return descending ? ascending.reversed() : ascending;
  }

  @Override
  public int compare(Entry one, Entry other) {
    for (Key key : keys) {
      int sign = key.comparator().compare(one, other);
      if (sign != 0) {
        return sign;
      }
    }
    return 0;
  }

  /** Says whether rows whose visitors are only ceilings can be ruled out of a page. */
  boolean bearsCeilings() {
    return keys.get(0).bearsCeilings();
  }

  /** Says whether a row whose visitors are a ceiling might come before a row that is known. */
  boolean mayPrecede(Entry ceiling, Entry known) {
    return keys.stream().anyMatch(Key::needsVisitors)
        ? keys.get(0).comparator().compare(ceiling, known) <= 0
        : compare(ceiling, known) < 0;
  }
}
