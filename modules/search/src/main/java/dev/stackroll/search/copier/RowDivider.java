package dev.stackroll.search.copier;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.mapping;
import static java.util.stream.Collectors.toList;

import com.google.common.base.Splitter;
import com.google.common.collect.Iterables;
import com.google.common.collect.Maps;
import dev.stackroll.model.TimeRange;
import dev.stackroll.rollup.coverage.UncopiedRollups.ChangedRow;
import dev.stackroll.rollup.rows.OccurrenceTally;
import dev.stackroll.search.client.Elasticsearch;
import dev.stackroll.search.client.Searches;
import dev.stackroll.search.condition.Condition;
import dev.stackroll.search.condition.EsqlStatement;
import dev.stackroll.search.query.EsqlRow;
import dev.stackroll.search.query.EsqlRunner;
import dev.stackroll.search.schema.Column;
import dev.stackroll.search.schema.EventColumns;
import dev.stackroll.search.schema.Facet;
import dev.stackroll.search.schema.Terms;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.Executors;

/**
 * Divides rollup rows into facets, by having Elasticsearch group their raw events. A row is divided
 * anew each time that it is copied, so no event can count twice, and ingestion pays nothing.
 */
record RowDivider(Elasticsearch elasticsearch) {
  /** This bounds the facets and users in memory. A row with more events is a portion of its own. */
  private static final int EVENTS_PER_PORTION = 25_000;

  /** Each bucket is three clauses, and the smallest Elasticsearch node allows a query 1,024. */
  private static final int BUCKETS_PER_PORTION = 200;

  /** A reply that lists the users of more events could pass 2 MB. */
  static final int EVENTS_PER_STATEMENT = 100_000;

  private static final Duration TIME_LIMIT = Duration.ofMinutes(1);
  private static final String SEPARATOR = String.valueOf(Terms.VALUE_SEPARATOR);

  /**
   * Gives the first rows that can be divided together. Their buckets are equally wide and in step,
   * so that arithmetic finds an event's bucket.
   */
  static List<ChangedRow> firstPortionOf(List<ChangedRow> rows) {
    TimeRange first = rows.get(0).span();
    Set<TimeRange> buckets = new HashSet<>();
    long events = 0;
    for (int size = 0; size < rows.size(); size++) {
      TimeRange span = rows.get(size).span();
      buckets.add(span);
      events += rows.get(size).tally().total();
      boolean inStep =
          millisOf(span) == millisOf(first)
              && Duration.between(first.start(), span.start()).toMillis() % millisOf(first) == 0;
      if (size > 0
          && (!inStep || events > EVENTS_PER_PORTION || buckets.size() > BUCKETS_PER_PORTION)) {
        return rows.subList(0, size);
      }
    }
    return rows;
  }

  /** The rows must be a portion, and all of their events searchable. */
  Future<List<DividedRow>> divide(List<ChangedRow> portion) {
    List<DividedRow> rows = portion.stream().map(DividedRow::new).toList();
    ChangedRow first = portion.get(0);
    return (first.tally().total() > EVENTS_PER_STATEMENT
            ? addInPieces(rows.get(0), first.span())
            : addEvents(rows, eventsOf(rows)))
        .map(rows);
  }

  /** A row's total adds up counts, so only Elasticsearch knows how many events a time has. */
  private Future<Void> addInPieces(DividedRow row, TimeRange time) {
    Condition events =
        Condition.all(eventsOf(List.of(row)), Condition.within(EventColumns.DATE, time));
    return esql()
        .search(search -> Searches.counting(search, elasticsearch.names().events(), events))
        .compose(
            found -> {
              if (Searches.totalOf(found) <= EVENTS_PER_STATEMENT) {
                return addEvents(List.of(row), events);
              }
              if (millisOf(time) == 1) {
                row.overflow();
                return Future.succeededFuture();
              }
              Instant middle = time.start().plusMillis(millisOf(time) / 2);
              return addInPieces(row, time.until(middle))
                  .compose(added -> addInPieces(row, time.from(middle)));
            });
  }

  /** A full reply may have been cut, so it is read again for each half of the rows. */
  private Future<Void> addEvents(List<DividedRow> rows, Condition events) {
    return esql()
        .run(groupByFacet(events, rows.get(0).row().span()))
        .compose(
            groups -> {
              if (groups.size() < EsqlStatement.MAX_ROWS) {
                return Vertx.currentContext()
                    .executeBlocking(Executors.callable(() -> add(groups, rows), null), false);
              }
              if (rows.size() == 1) {
                rows.get(0).overflow();
                return Future.succeededFuture();
              }
              List<DividedRow> left = rows.subList(0, rows.size() / 2);
              List<DividedRow> right = rows.subList(left.size(), rows.size());
              return addEvents(left, eventsOf(left))
                  .compose(added -> addEvents(right, eventsOf(right)));
            });
  }

  private EsqlStatement groupByFacet(Condition events, TimeRange firstBucket) {
    var statement = new EsqlStatement(elasticsearch.names().events(), events);
    // Grouping by a repeated column would count an event once for each value.
    for (Column column : Iterables.filter(Facet.COLUMNS, Column::repeated)) {
      statement.pipe("EVAL %1$s = MV_CONCAT(%1$s, %2$s)", column.name(), statement.bind(SEPARATOR));
    }
    return statement
        .pipe(
            "EVAL start = TO_LONG(date) - (TO_LONG(date) - %s) %% %s",
            statement.bind(firstBucket.start().toEpochMilli()),
            statement.bind(millisOf(firstBucket)))
        .pipe(
            "STATS total = SUM(count), earliest = MIN(TO_LONG(date)), latest = MAX(TO_LONG(date)),"
                + " users = VALUES(user_hash) BY stack_id, start, %s",
            Facet.COLUMNS.stream().map(Column::name).collect(joining(", ")))
        .pipe("LIMIT %d", EsqlStatement.MAX_ROWS);
  }

  private static void add(List<EsqlRow> groups, List<DividedRow> rows) {
    Map<Map.Entry<String, Instant>, DividedRow> byStackAndStart =
        Maps.uniqueIndex(rows, each -> Map.entry(each.row().stackId(), each.row().span().start()));
    for (EsqlRow group : groups) {
      var facet = new Facet(Facet.COLUMNS.stream().map(each -> valuesOf(each, group)).toList());
      var tally =
          new OccurrenceTally(group.number("total"), group.date("earliest"), group.date("latest"));
      requireNonNull(byStackAndStart.get(Map.entry(group.text("stack_id"), group.date("start"))))
          .add(facet, tally, group.numbers("users"));
    }
  }

  private static List<String> valuesOf(Column column, EsqlRow group) {
    return group.has(column.name())
        ? Splitter.on(SEPARATOR).splitToList(group.text(column.name()))
        : List.of();
  }

  private static Condition eventsOf(List<DividedRow> rows) {
    List<Condition> buckets = new ArrayList<>();
    rows.stream()
        .map(DividedRow::row)
        .collect(groupingBy(ChangedRow::span, mapping(ChangedRow::stackId, toList())))
        .forEach(
            (span, stackIds) ->
                buckets.add(
                    Condition.all(
                        Condition.within(EventColumns.DATE, span),
                        Condition.oneOf(EventColumns.STACK, stackIds))));
    return Condition.any(buckets);
  }

  private static long millisOf(TimeRange span) {
    return Duration.between(span.start(), span.end()).toMillis();
  }

  private EsqlRunner esql() {
    return new EsqlRunner(elasticsearch, TIME_LIMIT);
  }
}
