package dev.stackroll.analytics.query.model;

import com.google.common.collect.Multiset;
import com.google.common.collect.TreeMultiset;
import dev.stackroll.model.analytics.EventCurrency;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** For each column, how many rows of a list have each currency. That decides the list's order. */
public final class CurrencyCounts {
  private final Map<Integer, Multiset<String>> byColumn = new HashMap<>();

  public CurrencyCounts add(List<TableRow> rows) {
    for (TableRow row : rows) {
      row.currencyPlaces().forEach((column, places) -> of(column).addAll(places.keySet()));
    }
    return this;
  }

  Multiset<String> of(int column) {
    return byColumn.computeIfAbsent(column, first -> TreeMultiset.create());
  }

  public boolean areMixed() {
    return !byColumn.values().stream()
        .allMatch(used -> EventCurrency.canBeAdded(used.elementSet()));
  }
}
