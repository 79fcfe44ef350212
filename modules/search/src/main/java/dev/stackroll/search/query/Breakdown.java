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
import org.jspecify.annotations.Nullable;

/**
 * Divides the matching events by one field. The index holds values folded, so an event of each row
 * spells it.
 */
public final class Breakdown {
  /** More than are shown, since a row's filter must keep the other rows out. */
  private static final int ROWS_READ = 1_000;

  private final Engine engine;
  private final BreakdownField field;
  private final int limit;
  private final EventSelection selected;

  private record Group(List<String> values, long total, String sampleId) {
    static Group of(Row row) {
      return new Group(
          row.has("facet") ? BreakdownField.valuesIn(row.text("facet")) : List.of(),
          row.number("events"),
          row.text("example"));
    }
  }

  private record Whole(long total, long rows) {}

  public Breakdown(
      Engine engine, Visible visible, FilterLimits limits, StackBreakdown.Query query) {
    this.engine = engine;
    field = BreakdownField.of(query.by());
    limit = query.limit();
    Selection selection = query.selection();
    TimeRange range = TimeParser.range(selection.time(), selection.now(), selection.zone());
    selected =
        EventSelection.of(engine.names(), visible, selection, range, selection.now(), limits);
  }

  public Future<StackBreakdown> run() {
    return engine
        .run(byValue().pipe("SORT events DESC, facet NULLS LAST").pipe("LIMIT %d", ROWS_READ))
        .map(rows -> rows.stream().map(Group::of).toList())
        .compose(groups -> whole(groups).compose(whole -> spelt(groups, whole)));
  }

  private Statement byValue() {
    return selected
        .groups(
            (events, keys) ->
                events
                    .pipe("EVAL facet = %s", field.key(events))
                    .pipe("STATS events = SUM(count), example = MAX(id) BY %s, facet", keys))
        .pipe("STATS events = SUM(events), example = MAX(example) BY facet");
  }

  private Future<Whole> whole(List<Group> groups) {
    if (groups.size() < ROWS_READ) {
      return Future.succeededFuture(
          new Whole(groups.stream().mapToLong(Group::total).sum(), groups.size()));
    }
    return engine
        .run(byValue().pipe("STATS events = SUM(events), facets = COUNT(*)").pipe("LIMIT 1"))
        .map(rows -> new Whole(rows.get(0).number("events"), rows.get(0).number("facets")));
  }

  private Future<StackBreakdown> spelt(List<Group> groups, Whole whole) {
    List<Group> shown = groups.stream().limit(limit).toList();
    var terms =
        new BreakdownFilterWriter(
            field, groups.stream().map(Group::values).toList(), groups.size() >= whole.rows());
    return new EventLookup(engine, selected.visible())
        .find(shown.stream().map(Group::sampleId).toList())
        .map(found -> Maps.uniqueIndex(found.events(), StoredEvent::id))
        .map(
            samples ->
                shown.stream()
                    .map(group -> part(group, samples.get(group.sampleId()), terms))
                    .toList())
        .map(parts -> new StackBreakdown(whole.total(), whole.rows(), parts));
  }

  /** The sample is missing if it was erased a moment ago. */
  private StackBreakdown.Part part(
      Group group, @Nullable StoredEvent sample, BreakdownFilterWriter terms) {
    List<String> spellings = sample == null ? group.values() : field.spellings(sample);
    return new StackBreakdown.Part(
        spellings.isEmpty() ? null : String.join(", ", spellings),
        group.total(),
        terms.finding(group.values(), spellings));
  }
}
