package dev.stackroll.analytics.query.execute;

import com.google.common.collect.Maps;
import dev.stackroll.analytics.query.DimensionNames;
import dev.stackroll.analytics.query.QueryContext;
import dev.stackroll.analytics.query.model.DimensionFilter;
import dev.stackroll.analytics.query.model.Metric;
import dev.stackroll.analytics.query.model.MetricSubject;
import dev.stackroll.analytics.query.model.RollupFigure;
import dev.stackroll.analytics.query.plan.SubQuery;
import dev.stackroll.model.TimeRange;
import dev.stackroll.model.analytics.Dimensions;
import dev.stackroll.model.query.AnalyticsQuery.Source;
import dev.stackroll.rollup.measures.HitContribution;
import io.vertx.core.Future;
import java.time.ZoneId;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;

/**
 * Finds the dimensions that some events lack, which means that such events occur in the range and
 * none of them has the dimension. It serves one query, and remembers its answers.
 */
public final class DimensionProbe {
  private record Question(MetricSubject events, TimeRange range) {}

  private final SubQueryReader reader;
  private final ZoneId zone;
  private final Map<Question, Future<Boolean>> answers = new ConcurrentHashMap<>();

  /** A rollup definition of all the query's dimensions can answer for each of them. */
  public DimensionProbe(
      QueryContext context, Source source, List<String> queryDimensions, ZoneId zone) {
    reader = new SubQueryReader(context, source, queryDimensions);
    this.zone = zone;
  }

  /** Lists the dimensions whose lack would matter. No event is said to lack a session's. */
  public static List<String> inDoubt(List<String> grouping, DimensionFilter filter) {
    return DimensionNames.stored(
        Stream.concat(grouping.stream(), filter.askedDimensions())
            .filter(name -> !Dimensions.isOfSession(name)));
  }

  public Future<Set<String>> lackedBy(
      MetricSubject events, Collection<String> dimensions, TimeRange range) {
    Map<String, Future<Boolean>> lacks = Maps.toMap(dimensions, name -> lacks(events, name, range));
    return Future.all(List.copyOf(lacks.values()))
        .map(all -> Set.copyOf(Maps.filterValues(lacks, Future::result).keySet()));
  }

  private Future<Boolean> lacks(MetricSubject events, String dimension, TimeRange range) {
    DimensionFilter missing = DimensionFilter.missing(dimension);
    return occur(events, new DimensionFilter.Not(missing), range)
        .compose(found -> found ? Future.succeededFuture(false) : occur(events, missing, range));
  }

  private Future<Boolean> occur(MetricSubject events, DimensionFilter filter, TimeRange range) {
    return occur(new MetricSubject(events.event(), events.where().and(filter)), range);
  }

  Future<Boolean> occur(MetricSubject events, TimeRange range) {
    return answers.computeIfAbsent(new Question(events, range), this::read);
  }

  private Future<Boolean> read(Question question) {
    var count = new Metric.Aggregate(question.events(), RollupFigure.EVENTS, "");
    return reader
        .read(SubQuery.ofTotal(count, question.range(), zone), DimensionFilter.always())
        .map(read -> read.everyCell().anyMatch(cell -> cell.has(HitContribution.Kind.EVENT)));
  }
}
