package dev.stackroll.analytics.query.model;

import com.google.common.collect.Maps;
import dev.stackroll.model.analytics.EventCurrency;
import java.util.Map;
import java.util.function.DoublePredicate;

/**
 * One row of a result, before it is shown.
 *
 * @param position the index of its bucket on the timeline
 * @param values one for each of the query's columns, which is NaN if it has no value or would mix
 *     currencies. The figures of each currency follow them.
 * @param currencyPlaces for each column that has amounts, the place of each currency's figure among
 *     the values. The rows of a group share it.
 */
@SuppressWarnings("ArrayRecordComponent") // There may be a million, and each equals only itself.
public record TableRow(
    GroupKey group,
    int position,
    double[] values,
    Map<Integer, Map<String, Integer>> currencyPlaces) {
  /** The result is empty unless the column is made from amounts of money. */
  public Map<String, Double> byCurrency(int column) {
    return Maps.transformValues(
        currencyPlaces.getOrDefault(column, Map.of()), place -> values[place]);
  }

  /** Tests the column's plain figure, or else its figure in any one currency. NaN never passes. */
  public boolean passes(int column, DoublePredicate test) {
    DoublePredicate passes = figure -> !Double.isNaN(figure) && test.test(figure);
    Map<String, Double> amounts = byCurrency(column);
    return EventCurrency.canBeAdded(amounts.keySet())
        ? passes.test(values[column])
        : amounts.values().stream().anyMatch(passes::test);
  }
}
