package dev.stackroll.analytics.query;

import dev.stackroll.model.TimeRange;
import dev.stackroll.model.analytics.Definition;
import dev.stackroll.model.analytics.Tier;
import dev.stackroll.model.bus.QueryPlan;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The sources of one sub-query, which never overlap. A row that reaches past a piece's end is read
 * whole: the planner has either shown that nothing lies there, or warned of it.
 *
 * @param definition null if there is none to read
 * @param index the dimension whose rollup index finds the rows
 * @param pieces in order of time
 */
record Cover(
    @Nullable Definition definition, @Nullable String index, List<Piece> pieces, QueryPlan plan) {
  /** The tier is null for raw events. */
  record Piece(@Nullable Tier tier, TimeRange range) {}

  List<TimeRange> rangesOf(@Nullable Tier tier) {
    return pieces.stream().filter(piece -> piece.tier() == tier).map(Piece::range).toList();
  }
}
