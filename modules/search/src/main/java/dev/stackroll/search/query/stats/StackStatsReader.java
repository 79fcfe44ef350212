package dev.stackroll.search.query.stats;

import dev.stackroll.filter.FilterLimits;
import dev.stackroll.model.query.ReadSelection;
import dev.stackroll.model.query.StackStats;
import dev.stackroll.search.query.EsqlRunner;
import dev.stackroll.search.query.selection.EventSelection;
import dev.stackroll.search.query.selection.ReadScope;
import dev.stackroll.search.query.selection.StackFilterResolver;
import io.vertx.core.Future;
import java.util.List;

/** Reads the totals and the chart of the matching events, with no join wherever that is exact. */
public record StackStatsReader(
    EsqlRunner esql, ReadScope readScope, FilterLimits limits, ReadSelection request) {

  public Future<StackStats> run() {
    Future<String> stackIndex = esql.stackIndexInUse();
    return ChartFrame.find(esql, readScope, limits, request)
        .compose(frame -> stackIndex.compose(index -> readStats(frame, index)));
  }

  private Future<StackStats> readStats(ChartFrame frame, String stackIndex) {
    if (frame.isEmpty()) {
      return Future.succeededFuture(new StackStats(0, 0, 0, frame.buckets().interval(), List.of()));
    }
    return new StackFilterResolver(esql, frame.events())
        .resolve()
        .compose(events -> readStats(frame, events, stackIndex));
  }

  private Future<StackStats> readStats(ChartFrame frame, EventSelection events, String stackIndex) {
    return new UnjoinedStatsReader(esql, frame, events)
        .read(stackIndex)
        .compose(
            stats ->
                stats.isPresent()
                    ? Future.succeededFuture(stats.get())
                    : new JoinedStatsReader(esql, frame, events).read());
  }
}
