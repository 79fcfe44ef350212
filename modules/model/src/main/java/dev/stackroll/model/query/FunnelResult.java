package dev.stackroll.model.query;

import dev.stackroll.model.TimeRange;
import java.time.ZoneId;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The answer to a {@link FunnelQuery}.
 *
 * @param visitors the number who reached each step
 * @param rows the breakdown, largest first
 * @param totalRows counted before the limit
 */
public record FunnelResult(
    TimeRange range,
    ZoneId zone,
    List<Long> visitors,
    List<FunnelResult.BreakdownRow> rows,
    int totalRows,
    QueryPlan plan) {
  /** The value is null where the dimension is missing. */
  public record BreakdownRow(@Nullable String value, List<Long> visitors) {}
}
