package dev.stackroll.analytics.query;

import com.google.common.collect.Maps;
import dev.stackroll.model.TimeRange;
import dev.stackroll.model.bus.QueryPlan;
import io.vertx.core.Future;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Reads one range of a query into a table. It runs one sub-query for each subject, all at once. */
final class Sources {
  /** More groups than this are not worth naming to a store. */
  static final int MAX_NAMED_GROUPS = 1_000;

  private final Question query;
  private final SubQueries subQueries;
  private final Map<TimeRange, Future<Members>> membersByRange = new ConcurrentHashMap<>();

  Sources(QueryContext context, Question query) {
    this.query = query;
    subQueries = new SubQueries(context, query.request().source(), query.groupBy());
  }

  Future<Readings> readTotals(TimeRange range) {
    return read(
        query.timelineOfTotals(range), List.of(), Criterion.always(), SubQuery.Visitors.MERGED);
  }

  Future<Readings> readAllGroups(Timeline timeline, SubQuery.Visitors visitors) {
    return read(timeline, query.groupBy(), Criterion.always(), visitors);
  }

  /** The table may hold other groups too. */
  Future<Readings> readGroups(Timeline timeline, Set<Group> groups) {
    Criterion wanted = groups.size() > MAX_NAMED_GROUPS ? Criterion.always() : filterFor(groups);
    return read(timeline, query.groupBy(), wanted, SubQuery.Visitors.MERGED);
  }

  private Criterion filterFor(Set<Group> groups) {
    Criterion filter = Criterion.always();
    for (String dimension : DimensionNames.stored(query.groupBy().stream())) {
      int index = query.groupBy().indexOf(dimension);
      Set<String> values =
          groups.stream()
              .map(group -> group.get(index))
              .filter(Objects::nonNull)
              .collect(Collectors.toSet());
      boolean orMissing = groups.stream().anyMatch(group -> group.get(index) == null);
      filter = filter.and(new Criterion.OneOf(dimension, values, orMissing));
    }
    return filter;
  }

  private Future<Readings> read(
      Timeline timeline, List<String> groupBy, Criterion wantedGroups, SubQuery.Visitors visitors) {
    return membersByRange
        .computeIfAbsent(
            timeline.range(),
            range -> subQueries.readMembers(query.segments(), range, query.zone()))
        .compose(
            members -> {
              Map<Subject, Future<SubQueries.Read>> reads = new LinkedHashMap<>();
              for (List<Metric.Aggregate> aggregates : query.aggregatesBySubject().values()) {
                Subject subject = aggregates.get(0).subject();
                SubQuery subQuery =
                    SubQuery.of(
                        aggregates,
                        query.filter(),
                        groupBy,
                        timeline,
                        visitors,
                        members.areEveryone() ? null : members);
                reads.put(subject, subQueries.read(subQuery, subject.heeded(wantedGroups)));
              }
              return Future.all(List.copyOf(reads.values()))
                  .map(all -> join(timeline, Maps.transformValues(reads, Future::result), members));
            });
  }

  private Readings join(Timeline timeline, Map<Subject, SubQueries.Read> reads, Members members) {
    Stream<QueryPlan> plans = reads.values().stream().map(SubQueries.Read::plan);
    return new Readings(
        query,
        timeline,
        Map.copyOf(Maps.transformValues(reads, SubQueries.Read::cells)),
        QueryPlan.of(Stream.concat(plans, Stream.of(members.plan())).toList()));
  }
}
