package dev.stackroll.search.query;

import dev.stackroll.catalog.RowsKept;
import dev.stackroll.model.Scope;
import dev.stackroll.model.TimeRange;
import dev.stackroll.rollup.Coverages;
import dev.stackroll.rollup.RollupGaps;
import dev.stackroll.rollup.RowSums;
import io.vertx.core.Future;

/** Where a read finds the rollup rows that spare it the raw events of whole hours and days. */
public record Rollups(RollupGaps gaps, RowSums sums, RowsKept kept) {
  Future<Coverages> findCoverage(Scope scope, TimeRange range) {
    return gaps.coverage(scope, kept, range);
  }
}
