package dev.stackroll.search.query;

import com.google.common.collect.Maps;
import dev.stackroll.filter.FilterLimits;
import dev.stackroll.filter.TimeParser;
import dev.stackroll.model.StoredEvent;
import dev.stackroll.model.TimeRange;
import dev.stackroll.model.bus.Selection;
import dev.stackroll.model.bus.StackBreakdown;
import dev.stackroll.search.condition.Statement;
import io.vertx.core.Future;
import java.util.List;
import java.util.Map;

/**
 * Divides the matching events by one field. The index holds values in a normalised form, so one
 * sample event of each row is fetched to show the value as it was sent.
 */
public final class Breakdown {
  /** More rows are read than shown, since each row's filter must keep the other rows out. */
  private static final int MAX_ROWS_READ = 1_000;

  private final Engine esql;
  private final BreakdownField field;
  private final int limit;
  private final EventSelection selected;

  private record Group(List<String> values, long events, String sampleId) {
    static Group of(Row row) {
      List<String> values =
          row.has("facet") ? BreakdownField.valuesIn(row.text("facet")) : List.of();
      return new Group(values, row.number("events"), row.text("example"));
    }
  }

  private record Totals(long events, long rows) {}

  public Breakdown(
      Engine esql, Visible readScope, FilterLimits limits, StackBreakdown.Query query) {
    this.esql = esql;
    field = BreakdownField.of(query.by());
    limit = query.limit();
    Selection request = query.selection();
    TimeRange range = TimeParser.range(request.time(), request.now(), request.zone());
    selected = EventSelection.parse(esql.names(), readScope, request, range, request.now(), limits);
  }

  public Future<StackBreakdown> run() {
    Statement largestFirst = groupByValue().pipe("SORT events DESC, facet NULLS LAST");
    return esql.run(largestFirst.pipe("LIMIT %d", MAX_ROWS_READ))
        .map(rows -> rows.stream().map(Group::of).toList())
        .compose(groups -> findTotals(groups).compose(totals -> describe(groups, totals)));
  }

  private Statement groupByValue() {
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
    Statement totals = groupByValue().pipe("STATS events = SUM(events), facets = COUNT(*)");
    return esql.run(totals.pipe("LIMIT 1"))
        .map(rows -> new Totals(rows.get(0).number("events"), rows.get(0).number("facets")));
  }

  private Future<StackBreakdown> describe(List<Group> groups, Totals totals) {
    List<Group> shown = groups.stream().limit(limit).toList();
    List<List<String>> values = groups.stream().map(Group::values).toList();
    var filters = new BreakdownFilterWriter(field, values, groups.size() >= totals.rows());
    return new EventLookup(esql, selected.readScope())
        .find(shown.stream().map(Group::sampleId).toList())
        .map(found -> Maps.uniqueIndex(found.events(), StoredEvent::id))
        .map(samples -> shown.stream().map(group -> toPart(group, samples, filters)).toList())
        .map(parts -> new StackBreakdown(totals.events(), totals.rows(), parts));
  }

  private StackBreakdown.Part toPart(
      Group group, Map<String, StoredEvent> samples, BreakdownFilterWriter filters) {
    // The sample is missing if it was erased a moment ago.
    StoredEvent sample = samples.get(group.sampleId());
    List<String> asSent = sample == null ? group.values() : field.valuesAsSent(sample);
    String label = asSent.isEmpty() ? null : String.join(", ", asSent);
    return new StackBreakdown.Part(
        label, group.events(), filters.filterFor(group.values(), asSent));
  }
}
