package dev.stackroll.search.query.stats;

import dev.stackroll.filter.FilterLimits;
import dev.stackroll.filter.time.TimeParser;
import dev.stackroll.model.TimeRange;
import dev.stackroll.model.query.ReadSelection;
import dev.stackroll.model.query.StackBreakdown;
import dev.stackroll.search.condition.EsqlStatement;
import dev.stackroll.search.query.EsqlRow;
import dev.stackroll.search.query.EsqlRunner;
import dev.stackroll.search.query.ReadMemory;
import dev.stackroll.search.query.events.EventLookup;
import dev.stackroll.search.query.selection.EventSelection;
import dev.stackroll.search.query.selection.ReadScope;
import io.vertx.core.Future;
import java.util.List;
import java.util.Map;

/**
 * Divides the matching events by one field. The index holds values in a normalised form, so one
 * sample event of each row is fetched to show the value as it was sent.
 */
public final class BreakdownReader {
  /** More rows are read than shown, since each row's filter must keep the other rows out. */
  private static final int MAX_ROWS_READ = 1_000;

  private final EsqlRunner esql;
  private final EventLookup lookup;
  private final BreakdownField field;
  private final int limit;
  private final EventSelection selected;

  private record Group(List<String> values, long events, String sampleId) {
    static Group of(EsqlRow row) {
      List<String> values =
          row.has("facet") ? BreakdownField.valuesIn(row.text("facet")) : List.of();
      return new Group(values, row.number("events"), row.text("example"));
    }
  }

  private record Totals(long events, long rows) {}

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
    EsqlStatement largestFirst = groupByValue().pipe("SORT events DESC, facet NULLS LAST");
    return esql.run(largestFirst.pipe("LIMIT %d", MAX_ROWS_READ))
        .map(rows -> rows.stream().map(Group::of).toList())
        .compose(groups -> findTotals(groups).compose(totals -> describe(groups, totals)));
  }

  private EsqlStatement groupByValue() {
    return selected
        .fromJoinedGroups(
            (events, keys) ->
                events
                    .pipe("EVAL facet = %s", field.groupingKey(events))
                    .pipe("STATS events = SUM(count), example = MAX(id) BY %s, facet", keys))
        .pipe("STATS events = SUM(events), example = MAX(example) BY facet");
  }

  private Future<Totals> findTotals(List<Group> groups) {
    if (groups.size() < MAX_ROWS_READ) {
      long events = groups.stream().mapToLong(Group::events).sum();
      return Future.succeededFuture(new Totals(events, groups.size()));
    }
    EsqlStatement totals = groupByValue().pipe("STATS events = SUM(events), facets = COUNT(*)");
    return esql.run(totals.pipe("LIMIT 1"))
        .map(rows -> new Totals(rows.get(0).number("events"), rows.get(0).number("facets")));
  }

  private Future<StackBreakdown> describe(List<Group> groups, Totals totals) {
    List<Group> shown = groups.stream().limit(limit).toList();
    List<List<String>> values = groups.stream().map(Group::values).toList();
    var filters = new BreakdownFilterWriter(field, values, groups.size() >= totals.rows());
    return lookup
        .loadParts(shown.stream().map(Group::sampleId).toList(), field::valuesAsSent)
        .map(samples -> shown.stream().map(group -> toPart(group, samples, filters)).toList())
        .map(parts -> new StackBreakdown(totals.events(), totals.rows(), parts));
  }

  private StackBreakdown.ValueCount toPart(
      Group group, Map<String, List<String>> samples, BreakdownFilterWriter filters) {
    // The sample is missing if it was erased a moment ago.
    List<String> asSent = samples.getOrDefault(group.sampleId(), group.values());
    String label = asSent.isEmpty() ? null : String.join(", ", asSent);
    return new StackBreakdown.ValueCount(
        label, group.events(), filters.filterFor(group.values(), asSent));
  }
}
