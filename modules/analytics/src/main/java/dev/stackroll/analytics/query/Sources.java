package dev.stackroll.analytics.query;

import com.google.common.collect.Maps;
import dev.stackroll.catalog.Database;
import dev.stackroll.model.Text;
import dev.stackroll.model.TimeRange;
import dev.stackroll.model.bus.AnalyticsQuery;
import dev.stackroll.model.bus.QueryPlan;
import dev.stackroll.rollup.analytics.ValueSums;
import dev.stackroll.search.query.Engine;
import io.vertx.core.Future;
import java.time.ZoneId;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/** Reads a question's sub-queries from both stores, all side by side. */
record Sources(Run run, Database database, Engine engine, Question question) {
  /** More groups than this are not worth naming to a store. */
  static final int MAX_NAMED_GROUPS = 1_000;

  private record Read(Map<Group, Map<Integer, Cell>> cells, QueryPlan plan) {}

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
    Map<Metric.Subject, Future<Read>> reads = new LinkedHashMap<>();
    question.columns.stream()
        .flatMap(Metric::aggregates)
        .collect(
            Collectors.groupingBy(
                Metric.Aggregate::subject, LinkedHashMap::new, Collectors.toList()))
        .forEach(
            (subject, leaves) -> {
              var query =
                  new SubQuery(
                      subject.event(),
                      question.filter.and(subject.where()),
                      groupBy,
                      timeline,
                      leaves.stream().map(leaf -> leaf.figure().kind).collect(Collectors.toSet()),
                      leaves.stream().anyMatch(Metric::needsVisitors)
                          ? visitors
                          : SubQuery.Visitors.UNWANTED,
                      leaves.stream()
                          .map(Metric.Aggregate::valueName)
                          .filter(name -> !name.isEmpty())
                          .collect(Collectors.toSet()));
              reads.put(subject, read(query, named, question.query.source()));
            });
    return Future.all(List.copyOf(reads.values()))
        .map(
            all ->
                new Readings(
                    question,
                    timeline,
                    Map.copyOf(Maps.transformValues(reads, read -> read.result().cells())),
                    QueryPlan.of(all.<Read>list().stream().map(Read::plan).toList())));
  }

  private Future<Read> read(SubQuery whole, Criterion named, AnalyticsQuery.Source source) {
    SubQuery query = whole.narrowed(named);
    var tally = new Tally(query, run);
    return run.compute(
            () ->
                new Planner(question.rules, question.query.now(), source, whole)
                    .plan(question.groupBy))
        .compose(
            cover ->
                Future.all(rollups(query, cover, tally), raw(query, cover, tally))
                    .compose(added -> run.compute(() -> new Read(tally.finish(), cover.plan()))))
        .compose(
            read ->
                query.valueNames().isEmpty() || source == AnalyticsQuery.Source.RAW
                    ? Future.succeededFuture(read)
                    : run.compute(tally::lostValue)
                        .compose(
                            lost ->
                                lost.isEmpty()
                                    ? Future.succeededFuture(read)
                                    : recover(lost.get(), read, whole, named)));
  }

  /** Only raw events know of a value that found no room in a row. */
  private Future<Read> recover(String valueName, Read incomplete, SubQuery whole, Criterion named) {
    List<String> remark =
        List.of(
            "Rollup rows hold only %d values, and had no room for %s."
                .formatted(ValueSums.MAX_NAMES, Text.quoted(valueName)));
    return question.query.source() == AnalyticsQuery.Source.ROLLUPS
        ? Future.succeededFuture(
            with(incomplete, new QueryPlan(List.of(), List.of(), remark, List.of())))
        : read(whole, named, AnalyticsQuery.Source.RAW)
            .map(raw -> with(raw, new QueryPlan(List.of(), List.of(), List.of(), remark)));
  }

  private static Read with(Read read, QueryPlan remarks) {
    return new Read(read.cells(), QueryPlan.of(List.of(read.plan(), remarks)));
  }

  private Future<?> rollups(SubQuery query, Cover cover, Tally tally) {
    if (cover.pieces().stream().allMatch(piece -> piece.tier() == null)) {
      return Future.succeededFuture();
    }
    // Ceilings are the one long sum, and the rows shown are read again, so its tiers can run side
    // by side.
    List<Cover> parts =
        query.visitors() == SubQuery.Visitors.CEILING ? cover.byTier() : List.of(cover);
    return Future.all(parts.stream().map(part -> rows(query, part, tally)).toList());
  }

  private Future<Void> rows(SubQuery query, Cover cover, Tally tally) {
    ZoneId zone = question.rules.zone();
    return run.compute(() -> new RowStatement(question.query.projectId(), zone, query, cover))
        .compose(statement -> new RollupRead(run, zone, query, statement, tally).from(database));
  }

  private Future<?> raw(SubQuery query, Cover cover, Tally tally) {
    List<TimeRange> ranges = cover.rangesOf(null);
    return ranges.isEmpty()
        ? Future.succeededFuture()
        : Future.all(
            Pass.of(query).stream()
                .map(
                    pass ->
                        new RawRead(run, engine, question.query.projectId(), query, pass, tally)
                            .over(ranges))
                .toList());
  }
}
