package dev.stackroll.analytics.query.plan;

import com.google.common.collect.Comparators;
import dev.stackroll.analytics.rules.DefinitionShape;
import dev.stackroll.model.TimeRange;
import dev.stackroll.model.analytics.AnalyticsRules;
import dev.stackroll.model.analytics.Retention;
import dev.stackroll.model.analytics.RollupDefinition;
import dev.stackroll.model.analytics.RollupDefinition.Coverage;
import dev.stackroll.model.query.QueryPlan;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Finds an automatic rollup for a sub-query that would otherwise read raw events. One with more
 * dimensions will do, since the server builds only those that are much smaller than their events.
 *
 * @param rawCompleteFrom from when the sub-query's raw events are complete
 */
record AutomaticRollupChoice(
    AnalyticsRules rules, Instant now, SubQuery query, Instant rawCompleteFrom) {
  /**
   * Prefers a rollup that is built, and then the fewest dimensions. The coverage of the one that is
   * returned leaves out the time in which its rows know more than the raw events do.
   */
  @Nullable RollupDefinition choose() {
    return rules.automaticDefinitions().stream()
        .filter(each -> each.countsEvent(query.event()) && canAnswer(each.dimensions()))
        .min(
            Comparator.comparing((RollupDefinition each) -> each.coverage().tracked().isAfter(now))
                .thenComparingInt(each -> each.dimensions().size()))
        .map(chosen -> chosen.withCoverage(whereRawEventsAgree(chosen.coverage())))
        .orElse(null);
  }

  /**
   * Describes the sub-query to the job that builds and drops automatic rollups, unless none could
   * help it. Totals ask for the wider dimensions of their rows, so that one rollup serves both.
   */
  Optional<QueryPlan.DrillDown> drillDown(List<String> wider, @Nullable RollupDefinition chosen) {
    Integer rollup = chosen == null ? null : chosen.id();
    return Stream.of(wider, query.storedDimensions())
        .filter(names -> DefinitionShape.canBeAutomatic(names, query.event()) && canAnswer(names))
        .findFirst()
        .flatMap(
            names ->
                timeOfRows()
                    .map(time -> new QueryPlan.DrillDown(query.event(), names, time, rollup)));
  }

  /** Rows have no sums of a kind that does not know all their dimensions. */
  private boolean canAnswer(List<String> dimensions) {
    return dimensions.containsAll(query.storedDimensions())
        && query.kinds().stream().allMatch(kind -> dimensions.stream().allMatch(kind::knows));
  }

  private Optional<TimeRange> timeOfRows() {
    Retention retention = rules.retention().ofAutomaticRollups();
    Instant from = whereRawEventsAgree(Coverage.ALL).tracked();
    var tiling = new RollupTiling(retention, rules.zone(), now, query.timeline(), from);
    tiling.coverWithCompleteRows(TimeRange.NONE);
    return tiling.tiles().stream().map(SourcePlan.Tile::range).reduce(TimeRange::span);
  }

  private Coverage whereRawEventsAgree(Coverage ofRows) {
    Instant from = Coverage.sessionsCompleteFrom(rawCompleteFrom);
    return new Coverage(Comparators.max(ofRows.tracked(), from), TimeRange.LATEST);
  }
}
