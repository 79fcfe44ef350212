package dev.stackroll.analytics.query.model;

import com.google.common.collect.Streams;
import dev.stackroll.model.TimeRange;
import dev.stackroll.model.analytics.Retention;
import dev.stackroll.model.query.AnalyticsQuery;
import dev.stackroll.model.query.AnalyticsQuery.Source;
import dev.stackroll.model.query.Segment;
import java.time.Instant;
import java.time.ZoneId;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.DoublePredicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A query that has been checked, with every name in it looked up.
 *
 * @param request the query as its caller wrote it
 * @param columns every metric that a row needs, in the order of the row's values
 * @param shownColumns the index of each column that the reply shows, by its key
 * @param requiredSubject if set, a row is shown only if it has such events
 */
public record ResolvedQuery(
    AnalyticsQuery request,
    ZoneId zone,
    TimeRange range,
    @Nullable TimeRange comparedRange,
    @Nullable BucketInterval interval,
    List<String> groupBy,
    DimensionFilter filter,
    List<ResolvedSegment> segments,
    List<Metric> columns,
    Map<String, Integer> shownColumns,
    List<Having> having,
    RowOrder order,
    @Nullable MetricSubject requiredSubject) {

  public record Having(int column, DoublePredicate test) {}

  /** The aggregate gathers the ids of the visitors or sessions that have the segment's event. */
  public record ResolvedSegment(Segment segment, Metric.Aggregate ids) {}

  public Map<MetricSubject, List<Metric.Aggregate>> aggregatesBySubject() {
    return aggregates()
        .collect(
            Collectors.groupingBy(
                each -> each.subject().withoutRole(), LinkedHashMap::new, Collectors.toList()));
  }

  /** Gives the time from which raw events can stand in for the rollup rows that the query reads. */
  public Instant rawStandsInFrom(Retention retention) {
    return request.source() == Source.ROLLUPS
        ? TimeRange.LATEST
        : retention.rawCompleteFrom(eventsReadFromRows(), request.now());
  }

  private Stream<String> eventsReadFromRows() {
    if (request.source() == Source.RAW || !segments.isEmpty()) {
      return Stream.empty();
    }
    return aggregatesBySubject().keySet().stream()
        .filter(subject -> subject.sampleSource() == null && !subject.isOfSessions())
        .map(MetricSubject::event);
  }

  public Timeline timelineOfRows(TimeRange within) {
    return timeline(within, interval, groupBy);
  }

  public Timeline timelineOfTotals(TimeRange within) {
    return timeline(within, null, List.of());
  }

  private Timeline timeline(
      TimeRange within, @Nullable BucketInterval buckets, List<String> grouping) {
    Stream<String> ofMetrics = aggregates().flatMap(each -> each.subject().where().dimensions());
    List<String> dimensions =
        Streams.concat(grouping.stream(), filter.dimensions(), ofMetrics).toList();
    return new Timeline(within, zone, buckets, dimensions);
  }

  private Stream<Metric.Aggregate> aggregates() {
    return columns.stream().flatMap(Metric::aggregates);
  }
}
