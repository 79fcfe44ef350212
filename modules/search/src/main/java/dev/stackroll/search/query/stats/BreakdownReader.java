package dev.stackroll.search.query.stats;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toMap;

import com.google.common.collect.Lists;
import com.google.common.collect.Maps;
import dev.stackroll.filter.FilterLimits;
import dev.stackroll.filter.time.TimeParser;
import dev.stackroll.model.TimeRange;
import dev.stackroll.model.query.ReadSelection;
import dev.stackroll.model.query.StackBreakdown;
import dev.stackroll.search.condition.Condition;
import dev.stackroll.search.condition.EsqlStatement;
import dev.stackroll.search.query.EsqlRunner;
import dev.stackroll.search.query.ReadMemory;
import dev.stackroll.search.query.events.EventLookup;
import dev.stackroll.search.query.selection.EventSelection;
import dev.stackroll.search.query.selection.ReadScope;
import dev.stackroll.search.query.selection.StackFilterResolver;
import dev.stackroll.search.query.stats.ValueCounter.Counts;
import dev.stackroll.search.query.stats.ValueCounter.ValueCount;
import dev.stackroll.search.schema.EventColumns;
import io.vertx.core.Future;
import java.util.List;
import java.util.Map;

/**
 * Divides the matching events of one stack, which the caller has found to be live, by one field.
 * The index holds values in a normalised form, so one sample event of each row is fetched to show
 * the value as it was sent.
 */
public final class BreakdownReader {
  /** Elasticsearch takes about 50 MB to group this many addresses of a usual length. */
  private static final int MAX_VALUES_AT_ONCE = 200_000;

  private final EsqlRunner esql;
  private final EventLookup lookup;
  private final BreakdownField field;
  private final int limit;
  private final EventSelection selected;

  public BreakdownReader(
      EsqlRunner esql,
      ReadScope readScope,
      ReadMemory.Share memory,
      FilterLimits limits,
      StackBreakdown.Query query) {
    this.esql = esql;
    lookup = new EventLookup(esql, readScope, memory);
    field = BreakdownField.of(query.by());
    limit = query.limit();
    ReadSelection request = query.selection();
    TimeRange range = TimeParser.range(request.time(), request.now(), request.zone());
    selected = EventSelection.parse(esql.names(), readScope, request, range, request.now(), limits);
  }

  public Future<StackBreakdown> run() {
    return new StackFilterResolver(esql, selected)
        .resolve()
        .compose(
            events ->
                new ValueCounter(esql, events, field, MAX_VALUES_AT_ONCE)
                    .count()
                    .compose(counts -> describe(events, counts)));
  }

  private Future<StackBreakdown> describe(EventSelection events, Counts counts) {
    List<ValueCount> shown = counts.largest().stream().limit(limit).toList();
    List<List<String>> values =
        counts.largest().stream().map(each -> BreakdownField.valuesIn(each.key())).toList();
    var filters = new BreakdownFilterWriter(field, values, values.size() >= counts.values());
    return readSpellings(events, shown.stream().filter(each -> each.key() != null).toList())
        .map(spellings -> shown.stream().map(each -> toPart(each, spellings, filters)).toList())
        .map(parts -> new StackBreakdown(counts.events(), counts.values(), parts));
  }

  /** Gives the values by their key, as the key's latest event spells them. */
  private Future<Map<String, List<String>>> readSpellings(
      EventSelection events, List<ValueCount> rows) {
    if (rows.isEmpty()) {
      return Future.succeededFuture(Map.of());
    }
    return esql.run(findSamples(events, rows))
        .map(
            found -> found.stream().collect(toMap(row -> row.text("facet"), row -> row.text("id"))))
        .compose(
            ids ->
                lookup
                    .loadParts(List.copyOf(ids.values()), field::valuesAsSent)
                    .map(
                        byId ->
                            Maps.transformValues(
                                Maps.filterValues(ids, byId::containsKey),
                                id -> requireNonNull(byId.get(id)))));
  }

  /** An id is costly to read, so only those of the events at the rows' latest dates are. */
  private EsqlStatement findSamples(EventSelection events, List<ValueCount> rows) {
    EventSelection latest =
        events.narrowedBy(
            Condition.oneOf(EventColumns.DATE, Lists.transform(rows, ValueCount::latest)));
    EsqlStatement from = latest.fromEventsOfPassingStacks();
    String keys =
        rows.stream().map(row -> from.bind(requireNonNull(row.key()))).collect(joining(", "));
    return from.pipe("EVAL facet = %s", field.keyOf(field.storedKey(from), from))
        .pipe("WHERE facet IN (%s)", keys)
        .pipe("STATS id = MAX(id) BY facet")
        .pipe("LIMIT %d", rows.size());
  }

  private static StackBreakdown.ValueCount toPart(
      ValueCount row, Map<String, List<String>> spellings, BreakdownFilterWriter filters) {
    List<String> values = BreakdownField.valuesIn(row.key());
    // The sample is missing if it was erased a moment ago.
    List<String> asSent = row.key() == null ? values : spellings.getOrDefault(row.key(), values);
    String label = asSent.isEmpty() ? null : String.join(", ", asSent);
    return new StackBreakdown.ValueCount(label, row.events(), filters.filterFor(values, asSent));
  }
}
