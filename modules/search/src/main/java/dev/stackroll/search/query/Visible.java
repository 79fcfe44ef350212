package dev.stackroll.search.query;

import com.google.common.collect.Comparators;
import dev.stackroll.model.Cutoffs;
import dev.stackroll.model.Scope;
import dev.stackroll.model.TimeRange;
import dev.stackroll.search.condition.Condition;
import dev.stackroll.search.schema.Column;
import dev.stackroll.search.schema.EventColumns;
import dev.stackroll.search.schema.StackColumns;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;

/** What a read may show: the projects of its scope, less what has expired or was deleted. */
public record Visible(Scope scope, Cutoffs cutoffs, Rollups rollups) {
  Visible among(List<Long> projectIds) {
    return new Visible(new Scope(projectIds), cutoffs, rollups);
  }

  /** Of the lookup index. A stack outlives its events. */
  Condition stacks() {
    return Condition.all(inScope(StackColumns.PROJECT), Condition.is(StackColumns.LIVE, true));
  }

  /** The part of the range in which some project has events. */
  TimeRange shown(TimeRange range) {
    return range.from(cutoffs.others().keySet().stream().reduce(cutoffs.usual(), Comparators::min));
  }

  /**
   * The earliest cutoff only narrows the range, and one before the range adds nothing. So a read of
   * one project, or of recent days, runs the same query as if nothing expired.
   */
  Condition events(TimeRange range) {
    Instant start = shown(range).start();
    if (!start.isBefore(range.end())) {
      return Condition.never();
    }
    List<Condition> parts = new ArrayList<>();
    parts.add(inScope(EventColumns.PROJECT));
    parts.add(EventSelection.within(EventColumns.DATE, new TimeRange(start, range.end())));
    List<Long> named = cutoffs.others().values().stream().flatMap(List::stream).toList();
    parts.add(notBefore(cutoffs.usual(), start, Condition.not(oneOf(EventColumns.PROJECT, named))));
    cutoffs
        .others()
        .forEach(
            (cutoff, ids) -> parts.add(notBefore(cutoff, start, oneOf(EventColumns.PROJECT, ids))));
    return Condition.all(parts);
  }

  private static Condition notBefore(Instant cutoff, Instant start, Condition ofProjects) {
    return cutoff.isAfter(start)
        ? Condition.not(
            Condition.all(
                ofProjects, EventSelection.within(EventColumns.DATE, new TimeRange(start, cutoff))))
        : Condition.always();
  }

  private Condition inScope(Column project) {
    List<Long> ids = scope.projectIds();
    return Condition.all(
        ids == null ? Condition.always() : oneOf(project, ids),
        Condition.not(oneOf(project, cutoffs.deleted())));
  }

  private static Condition oneOf(Column project, List<Long> ids) {
    return Condition.oneOf(project, ids.stream().map(String::valueOf).toList());
  }
}
