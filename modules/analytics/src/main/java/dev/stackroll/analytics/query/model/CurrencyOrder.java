package dev.stackroll.analytics.query.model;

import com.google.common.collect.Multiset;
import com.google.common.collect.Multisets;
import com.google.common.collect.TreeMultiset;
import dev.stackroll.model.analytics.EventCurrency;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.ToDoubleFunction;

/**
 * Orders rows by a figure without ever comparing two currencies. The currency that most rows have
 * decides first, and each further one breaks the ties.
 */
public final class CurrencyOrder {
  private CurrencyOrder() {}

  /**
   * A row that has no figure at all comes last either way. Any other has 0 of a currency that it
   * lacks.
   *
   * @param plain the figure that decides if the currencies of all rows can be added
   */
  public static <T> Comparator<T> among(
      List<T> rows,
      ToDoubleFunction<T> plain,
      Function<T, Map<String, Double>> byCurrency,
      boolean descending) {
    TreeMultiset<String> used = TreeMultiset.create();
    rows.forEach(row -> used.addAll(byCurrency.apply(row).keySet()));
    return given(used, plain, byCurrency, descending);
  }

  /** The currencies are counted once for each row that has them. */
  static <T> Comparator<T> given(
      Multiset<String> used,
      ToDoubleFunction<T> plain,
      Function<T, Map<String, Double>> byCurrency,
      boolean descending) {
    Comparator<T> ascending = ascending(used, plain, byCurrency);
    Comparator<T> withFigureFirst =
        Comparator.comparing(
            row ->
                Double.isNaN(plain.applyAsDouble(row))
                    && byCurrency.apply(row).values().stream().allMatch(amount -> amount.isNaN()));
    return withFigureFirst.thenComparing(descending ? ascending.reversed() : ascending);
  }

  private static <T> Comparator<T> ascending(
      Multiset<String> used,
      ToDoubleFunction<T> plain,
      Function<T, Map<String, Double>> byCurrency) {
    if (EventCurrency.canBeAdded(used.elementSet())) {
      return Comparator.comparingDouble(plain);
    }
    List<String> currencies = Multisets.copyHighestCountFirst(used).elementSet().asList();
    return (one, other) -> {
      Map<String, Double> ofOne = byCurrency.apply(one);
      Map<String, Double> ofOther = byCurrency.apply(other);
      for (String currency : currencies) {
        int sign = Double.compare(amountOf(currency, ofOne), amountOf(currency, ofOther));
        if (sign != 0) {
          return sign;
        }
      }
      return 0;
    };
  }

  private static double amountOf(String currency, Map<String, Double> amounts) {
    double amount = amounts.getOrDefault(currency, 0.0);
    return Double.isNaN(amount) ? 0 : amount;
  }
}
