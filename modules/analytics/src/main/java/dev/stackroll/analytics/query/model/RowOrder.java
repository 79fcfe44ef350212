package dev.stackroll.analytics.query.model;

import com.google.common.collect.Ordering;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The order of rows. Ties go by bucket and then by dimensions, so pages never overlap. */
public final class RowOrder {
  /**
   * One of the things to order by.
   *
   * @param comparatorGiven takes the currencies of all the rows, which it may depend on
   * @param canRankByCeilings true if a row can only move down when its visitors turn out to be
   *     fewer
   */
  public record Key(
      Function<CurrencyCounts, Comparator<TableRow>> comparatorGiven,
      boolean needsVisitors,
      boolean canRankByCeilings) {}

  private final List<Key> keys;

  public RowOrder(List<Key> asked, int dimensions) {
    keys = new ArrayList<>(asked);
    keys.add(byBucket(false));
    IntStream.range(0, dimensions).forEach(index -> keys.add(byDimension(index, false)));
  }

  public static Key byBucket(boolean descending) {
    return new Key(
        currencies -> directed(Comparator.comparingInt(TableRow::position), descending),
        false,
        true);
  }

  /** A missing value comes last either way. */
  public static Key byDimension(int index, boolean descending) {
    Comparator<@Nullable String> values =
        Comparator.nullsLast(directed(Comparator.<String>naturalOrder(), descending));
    return new Key(
        currencies ->
            (one, other) -> values.compare(one.group().get(index), other.group().get(index)),
        false,
        true);
  }

  public static Key byMetric(int column, Metric metric, boolean descending) {
    boolean visitors = metric.needsVisitors();
    return new Key(
        currencies ->
            CurrencyOrder.given(
                currencies.of(column),
                row -> row.values()[column],
                row -> row.byCurrency(column),
                descending),
        visitors,
        !visitors || (descending && metric instanceof Metric.Aggregate));
  }

  private static <T> Comparator<T> directed(Comparator<T> ascending, boolean descending) {
    return descending ? ascending.reversed() : ascending;
  }

  public Comparator<TableRow> among(List<TableRow> rows) {
    return given(new CurrencyCounts().add(rows));
  }

  public Comparator<TableRow> given(CurrencyCounts currencies) {
    return Ordering.compound(
        keys.stream().map(key -> key.comparatorGiven().apply(currencies)).toList());
  }

  /** Says whether rows whose visitors are only ceilings can be ruled out of a page. */
  public boolean canRankByCeilings() {
    return keys.get(0).canRankByCeilings();
  }

  /** Tests whether a row whose visitors are a ceiling might come before a row that is known. */
  public Predicate<TableRow> mayPrecede(TableRow known, List<TableRow> ceilings) {
    if (keys.stream().anyMatch(Key::needsVisitors)) {
      Comparator<TableRow> first =
          keys.get(0).comparatorGiven().apply(new CurrencyCounts().add(ceilings));
      return ceiling -> first.compare(ceiling, known) <= 0;
    }
    Comparator<TableRow> whole = among(ceilings);
    return ceiling -> whole.compare(ceiling, known) < 0;
  }
}
