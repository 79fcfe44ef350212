package dev.stackroll.search.query.selection;

import static dev.stackroll.search.schema.EventColumns.DATE;
import static dev.stackroll.search.schema.EventColumns.PROJECT;

import com.google.common.collect.Comparators;
import dev.stackroll.catalog.projects.ProjectRetentions.KeptData;
import dev.stackroll.model.ProjectScope;
import dev.stackroll.model.RetentionCutoffs;
import dev.stackroll.model.TimeRange;
import dev.stackroll.rollup.coverage.CoverageByRowKind;
import dev.stackroll.rollup.coverage.RollupGaps;
import dev.stackroll.rollup.coverage.TileSums;
import dev.stackroll.search.condition.Condition;
import dev.stackroll.search.schema.Column;
import dev.stackroll.search.schema.StackColumns;
import io.vertx.core.Future;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;

/**
 * What a read may show: the projects of its scope, less what has expired or was deleted. Its
 * conditions are added outside the user's filter, where no {@code OR} can reach them.
 *
 * @param sums reads the rollup rows that spare a read the raw events of whole hours and days
 */
public record ReadScope(ProjectScope scope, KeptData kept, RollupGaps gaps, TileSums sums) {
  public ReadScope narrowedTo(List<Long> projectIds) {
    return new ReadScope(new ProjectScope(projectIds), kept, gaps, sums);
  }

  Future<CoverageByRowKind> findRowCoverage(TimeRange range) {
    return gaps.coverage(scope, kept.rows(), range);
  }

  /** No cutoff applies here, because a stack outlives its events. */
  public Condition visibleStacks() {
    return Condition.all(inScope(StackColumns.PROJECT), Condition.is(StackColumns.LIVE, true));
  }

  /** Leaves out the time before the earliest cutoff, for which no project keeps events. */
  TimeRange retainedPartOf(TimeRange range) {
    RetentionCutoffs cutoffs = kept.events();
    return range.from(cutoffs.others().keySet().stream().reduce(cutoffs.usual(), Comparators::min));
  }

  /**
   * The earliest cutoff only narrows the range, and one before the range adds nothing. So a read of
   * one project, or of recent days, runs the same query as if nothing expired.
   */
  public Condition visibleEvents(TimeRange range) {
    Instant start = retainedPartOf(range).start();
    if (!start.isBefore(range.end())) {
      return Condition.never();
    }
    RetentionCutoffs cutoffs = kept.events();
    List<Condition> parts = new ArrayList<>();
    parts.add(inScope(PROJECT));
    parts.add(Condition.within(DATE, new TimeRange(start, range.end())));
    List<Long> withOwnCutoff = cutoffs.others().values().stream().flatMap(List::stream).toList();
    parts.add(notExpired(cutoffs.usual(), start, Condition.not(oneOf(PROJECT, withOwnCutoff))));
    cutoffs.others().forEach((at, ids) -> parts.add(notExpired(at, start, oneOf(PROJECT, ids))));
    return Condition.all(parts);
  }

  private static Condition notExpired(Instant cutoff, Instant start, Condition ofProjects) {
    if (!cutoff.isAfter(start)) {
      return Condition.always();
    }
    Condition beforeCutoff = Condition.within(DATE, new TimeRange(start, cutoff));
    return Condition.not(Condition.all(ofProjects, beforeCutoff));
  }

  private Condition inScope(Column project) {
    List<Long> ids = scope.projectIds();
    return Condition.all(
        ids == null ? Condition.always() : oneOf(project, ids),
        Condition.not(oneOf(project, kept.events().deleted())));
  }

  private static Condition oneOf(Column project, List<Long> ids) {
    return Condition.oneOf(project, ids.stream().map(String::valueOf).toList());
  }
}
