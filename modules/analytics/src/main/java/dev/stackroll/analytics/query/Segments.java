package dev.stackroll.analytics.query;

import com.carrotsearch.hppc.LongHashSet;
import dev.stackroll.model.TimeRange;
import dev.stackroll.model.bus.QueryPlan;
import dev.stackroll.model.bus.Segment;
import io.vertx.core.Future;
import java.time.ZoneId;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/**
 * A query's segments, with their names looked up. Who is in them is found out here, and never told
 * to the engine.
 */
final class Segments {
  private final List<Segment> segments;
  private final List<Metric.Aggregate> matches;

  Segments(QueryContext context, List<Segment> segments) {
    Limit.SEGMENTS.check(segments.size());
    this.segments = segments;
    matches =
        segments.stream()
            .map(
                segment ->
                    context
                        .subjectOf(segment.events())
                        .sampling(
                            segment.scope() == Segment.Unit.VISITORS
                                ? Sampled.VISITORS
                                : Sampled.SESSIONS))
            .map(subject -> new Metric.Aggregate(subject, new Statistic.Distinct(), ""))
            .toList();
  }

  boolean isEmpty() {
    return segments.isEmpty();
  }

  Future<Members> members(SubQueries subQueries, TimeRange range, ZoneId zone) {
    List<Future<SubQueries.Read>> reads =
        matches.stream()
            .map(
                match -> {
                  var timeline =
                      new Timeline(
                          range, zone, null, match.subject().where().dimensions().toList());
                  return subQueries.read(
                      SubQuery.of(
                          List.of(match),
                          Criterion.always(),
                          List.of(),
                          timeline,
                          SubQuery.Visitors.UNWANTED,
                          null),
                      Criterion.always());
                })
            .toList();
    return Future.all(reads)
        .map(
            all ->
                new Members(
                    IntStream.range(0, reads.size())
                        .mapToObj(
                            i -> new Members.Matched(segments.get(i), idsIn(reads.get(i).result())))
                        .toList(),
                    QueryPlan.of(reads.stream().map(read -> read.result().plan()).toList())));
  }

  private static LongHashSet idsIn(SubQueries.Read read) {
    Cell cell = read.cells().getOrDefault(Group.ALL, Map.of()).get(0);
    return cell != null && cell.gathered(new Statistic.Distinct()) instanceof Statistic.Keys keys
        ? keys.all
        : new LongHashSet();
  }
}
