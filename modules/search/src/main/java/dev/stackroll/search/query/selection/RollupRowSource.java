package dev.stackroll.search.query.selection;

import dev.stackroll.catalog.projects.StackRowRetention;
import dev.stackroll.model.ProjectScope;
import dev.stackroll.model.TimeRange;
import dev.stackroll.rollup.coverage.CoverageByRowKind;
import dev.stackroll.rollup.coverage.RollupGaps;
import dev.stackroll.rollup.coverage.TileSums;
import io.vertx.core.Future;

/** Where a read finds the rollup rows that spare it the raw events of whole hours and days. */
public record RollupRowSource(RollupGaps gaps, TileSums sums, StackRowRetention kept) {
  Future<CoverageByRowKind> findCoverage(ProjectScope scope, TimeRange range) {
    return gaps.coverage(scope, kept, range);
  }
}
