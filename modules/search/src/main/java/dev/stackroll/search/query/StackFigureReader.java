package dev.stackroll.search.query;

import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toMap;

import com.google.common.collect.Maps;
import dev.stackroll.model.TimeRange;
import dev.stackroll.rollup.RowSums;
import dev.stackroll.rollup.RowSums.Sum;
import dev.stackroll.rollup.Tiles;
import dev.stackroll.search.condition.Condition;
import dev.stackroll.search.condition.Statement;
import dev.stackroll.search.schema.Column;
import dev.stackroll.search.schema.EventColumns;
import io.vertx.core.Future;
import java.time.Duration;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.ToLongFunction;

/** Figures for the stacks of one page, and for their projects. */
final class StackFigureReader {
  /** The engine lists the users of the raw tiles, so longer ones are left to its own count. */
  private static final Duration MAX_RAW_TIME = Duration.ofHours(6);

  /** Likewise where a reply would pass 5 MB. */
  private static final int MAX_LISTED_USERS = 250_000;

  private StackFigureReader() {}

  /** At least the given metrics of each of the stacks that has a matching event, by stack id. */
  static Future<Map<String, ToLongFunction<Metric>>> ofStacks(
      Engine engine, EventSelection selected, List<String> stackIds, Collection<Metric> metrics) {
    if (stackIds.isEmpty()) {
      return Future.succeededFuture(Map.of());
    }
    RowSums rows = selected.visible().rollups().sums();
    return summed(
            engine,
            selected.narrowedBy(Condition.oneOf(EventColumns.STACK, stackIds)),
            EventColumns.STACK,
            stackIds.size(),
            tiles -> rows.ofStacks(stackIds, tiles, engine::requireTimeLeft))
        .map(sums -> sums.orElse(Map.of()))
        .compose(
            sums -> {
              // A new stack's events can be found before a flush has given it a row.
              List<String> rest = stackIds.stream().filter(id -> !sums.containsKey(id)).toList();
              return ofRawEvents(engine, selected, rest, metrics)
                  .map(
                      raw -> {
                        Map<String, ToLongFunction<Metric>> all = new HashMap<>(raw);
                        sums.forEach((id, sum) -> all.put(id, metric -> figure(sum, metric)));
                        return all;
                      });
            });
  }

  /** The distinct identities in the range of each project that has an event in it. */
  static Future<Map<String, Long>> usersOf(
      Engine engine, Visible visible, List<Long> projectIds, TimeRange range) {
    if (projectIds.isEmpty()) {
      return Future.succeededFuture(Map.of());
    }
    EventSelection every =
        EventSelection.everyEvent(engine.names(), visible.among(projectIds), range);
    List<String> ids = projectIds.stream().map(String::valueOf).toList();
    return every
        .coverage()
        .compose(
            coverage ->
                summed(
                    engine,
                    every.tiled(coverage.projects()),
                    EventColumns.PROJECT,
                    ids.size(),
                    tiles ->
                        visible.rollups().sums().ofProjects(ids, tiles, engine::requireTimeLeft)))
        .compose(
            sums ->
                sums.isPresent()
                    ? Future.succeededFuture(Maps.transformValues(sums.get(), Sum::users))
                    : usersOfRawEvents(engine, every, ids));
  }

  /** Empty if only the engine can tell, from raw events. */
  private static Future<Optional<Map<String, Sum>>> summed(
      Engine engine,
      EventSelection selected,
      Column owner,
      int owners,
      Function<Tiles, Future<Map<String, Sum>>> rows) {
    Tiles tiles = selected.tiles();
    if (tiles == null || tiles.rawTime().compareTo(MAX_RAW_TIME) > 0) {
      return Future.succeededFuture(Optional.empty());
    }
    Future<List<Row>> rest =
        tiles.raw().isEmpty()
            ? Future.succeededFuture(List.of())
            : engine.run(listing(selected.rawTiles(tiles), owner, owners));
    return rows.apply(tiles).compose(sums -> rest.map(listed -> plus(sums, listed, owner)));
  }

  private static Statement listing(Statement events, Column owner, int owners) {
    return events
        .pipe(
            "STATS total = SUM(count), earliest = MIN(date), latest = MAX(date), users ="
                + " VALUES(user_hash) BY %s",
            owner.name())
        .pipe(
            "EVAL too_many = MV_COUNT(users) > %1$d, users = MV_SLICE(users, 0, %1$d)",
            MAX_LISTED_USERS / owners)
        .pipe("LIMIT %d", owners);
  }

  private static Optional<Map<String, Sum>> plus(
      Map<String, Sum> sums, List<Row> listed, Column owner) {
    for (Row row : listed) {
      if (row.isTrue("too_many")) {
        return Optional.empty();
      }
      Sum sum = sums.computeIfAbsent(row.text(owner.name()), first -> new Sum());
      sum.add(row.number("total"), row.date("earliest"), row.date("latest"));
      sum.addUsers(row.numbers("users"));
    }
    return Optional.of(sums);
  }

  private static long figure(Sum sum, Metric metric) {
    return switch (metric) {
      case TOTAL -> sum.total();
      case USERS -> sum.users();
      case FIRST_OCCURRENCE -> sum.first().toEpochMilli();
      case LAST_OCCURRENCE -> sum.last().toEpochMilli();
    };
  }

  private static Future<Map<String, ToLongFunction<Metric>>> ofRawEvents(
      Engine engine, EventSelection selected, List<String> stackIds, Collection<Metric> metrics) {
    if (stackIds.isEmpty()) {
      return Future.succeededFuture(Map.of());
    }
    EventSelection ofPage =
        selected.raw().narrowedBy(Condition.oneOf(EventColumns.STACK, stackIds));
    // These stacks have passed the join already, so only a mixed filter needs it again.
    Statement statement = ofPage.decidesByStack() ? ofPage.candidates() : ofPage.events();
    statement
        .pipe(
            "STATS %s BY %s",
            metrics.stream().map(Metric::ofEvents).collect(joining(", ")), EventSelection.STACK_ID)
        .pipe("LIMIT %d", stackIds.size());
    return engine
        .run(statement)
        .map(
            rows ->
                rows.stream()
                    .collect(
                        toMap(
                            row -> row.text(EventSelection.STACK_ID),
                            row -> metric -> row.number(metric.column()))));
  }

  private static Future<Map<String, Long>> usersOfRawEvents(
      Engine engine, EventSelection every, List<String> ids) {
    Statement statement = every.candidates();
    String project = EventColumns.PROJECT.name();
    if (ids.size() == 1) {
      // Counting without groups is much the quicker.
      statement
          .pipe("STATS %s", Metric.USERS.ofEvents())
          .pipe("EVAL %s = %s", project, statement.bind(ids.get(0)));
    } else {
      statement.pipe("STATS %s BY %s", Metric.USERS.ofEvents(), project);
    }
    return engine
        .run(statement.pipe("LIMIT %d", ids.size()))
        .map(
            rows ->
                rows.stream()
                    .collect(
                        toMap(row -> row.text(project), row -> row.number(Metric.USERS.column()))));
  }
}
