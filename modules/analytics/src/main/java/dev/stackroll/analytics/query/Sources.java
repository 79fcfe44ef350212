package dev.stackroll.analytics.query;

import com.google.common.collect.Maps;
import dev.stackroll.model.TimeRange;
import dev.stackroll.model.bus.QueryPlan;
import io.vertx.core.Future;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;

/** Reads a question's sub-queries, all side by side. */
final class Sources {
  /** More groups than this are not worth naming to a store. */
  static final int MAX_NAMED_GROUPS = 1_000;

  private final QueryContext context;
  private final Question question;
  private final SubQueries subQueries;
  private final Map<TimeRange, Future<Members>> members = new ConcurrentHashMap<>();

  Sources(QueryContext context, Question question) {
    this.context = context;
    this.question = question;
    subQueries = new SubQueries(context, question.query.source(), question.groupBy);
  }

  Run run() {
    return context.run();
  }

  Question question() {
    return question;
  }

  Future<Readings> totals(TimeRange range) {
    return read(
        question.timelineOfTotals(range), List.of(), Criterion.always(), SubQuery.Visitors.MERGED);
  }

  Future<Readings> all(Timeline timeline, SubQuery.Visitors visitors) {
    return read(timeline, question.groupBy, Criterion.always(), visitors);
  }

  /** Reads at least these groups. */
  Future<Readings> of(Timeline timeline, Set<Group> groups) {
    Criterion named = Criterion.always();
    for (String dimension :
        groups.size() > MAX_NAMED_GROUPS
            ? List.<String>of()
            : DimensionNames.stored(question.groupBy.stream())) {
      Set<String> values = new HashSet<>();
      boolean missing = false;
      for (Group group : groups) {
        String value = group.get(question.groupBy.indexOf(dimension));
        if (value == null) {
          missing = true;
        } else {
          values.add(value);
        }
      }
      named = named.and(new Criterion.OneOf(dimension, values, missing));
    }
    return read(timeline, question.groupBy, named, SubQuery.Visitors.MERGED);
  }

  private Future<Readings> read(
      Timeline timeline, List<String> groupBy, Criterion named, SubQuery.Visitors visitors) {
    return members
        .computeIfAbsent(
            timeline.range(), range -> question.segments.members(subQueries, range, question.zone))
        .compose(
            found -> {
              Map<Subject, Future<SubQueries.Read>> reads = new LinkedHashMap<>();
              question
                  .leavesBySubject()
                  .forEach(
                      (subject, leaves) ->
                          reads.put(
                              subject,
                              subQueries.read(
                                  SubQuery.of(
                                      leaves,
                                      question.filter,
                                      groupBy,
                                      timeline,
                                      visitors,
                                      found.areEveryone() ? null : found),
                                  subject.heeded(named))));
              return Future.all(List.copyOf(reads.values()))
                  .map(
                      all ->
                          new Readings(
                              question,
                              timeline,
                              Map.copyOf(
                                  Maps.transformValues(reads, read -> read.result().cells())),
                              QueryPlan.of(
                                  Stream.concat(
                                          all.<SubQueries.Read>list().stream()
                                              .map(SubQueries.Read::plan),
                                          Stream.of(found.plan()))
                                      .toList())));
            });
  }
}
