package dev.stackroll.search.query.stacks;

import static dev.stackroll.search.query.selection.EventSelection.STACK_ID;
import static java.util.stream.Collectors.joining;

import com.google.common.collect.Maps;
import dev.stackroll.model.Stack;
import dev.stackroll.model.query.StackWithFigures;
import dev.stackroll.rollup.coverage.TileSums;
import dev.stackroll.rollup.coverage.TileSums.Sum;
import dev.stackroll.search.condition.EsqlStatement;
import dev.stackroll.search.query.EsqlRunner;
import dev.stackroll.search.query.selection.EventSelection;
import dev.stackroll.search.query.selection.StackFigure;
import dev.stackroll.search.schema.EventColumns;
import io.vertx.core.Future;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Reads some figures of the stacks of one page: from rollup rows if it can, or from raw events. */
record StackFigureReader(EsqlRunner esql, EventSelection events, Set<StackFigure> wanted) {
  /** The figures of one stack, with dates in epoch milliseconds. */
  interface Figures {
    long get(StackFigure figure);

    default StackWithFigures toRow(Stack stack) {
      long total = get(StackFigure.TOTAL);
      // While events arrive, the users may have been counted later than the total.
      long users = Math.min(get(StackFigure.USERS), total);
      Instant first = Instant.ofEpochMilli(get(StackFigure.FIRST_OCCURRENCE));
      Instant last = Instant.ofEpochMilli(get(StackFigure.LAST_OCCURRENCE));
      return new StackWithFigures(stack, total, users, first, last, null);
    }
  }

  /** Gives the figures by stack id. A stack with no matching event has no entry. */
  Future<Map<String, Figures>> read(List<String> stackIds) {
    if (stackIds.isEmpty()) {
      return Future.succeededFuture(Map.of());
    }
    Future<Map<String, Sum>> sums =
        TiledSumReader.canServe(events) ? sumRows(stackIds) : Future.succeededFuture(Map.of());
    return sums.map(found -> Maps.transformValues(found, StackFigureReader::figuresOf))
        .compose(found -> addMissingFromRawEvents(stackIds, found));
  }

  private Future<Map<String, Sum>> sumRows(List<String> stackIds) {
    TileSums rows = events.readScope().sums();
    var reader = new TiledSumReader(esql, EventColumns.STACK, stackIds.size());
    EventSelection theirs = events.narrowedToStacks(stackIds);
    return (events.needsFacets()
            ? reader.readFacets(theirs)
            : reader.read(theirs, tiles -> rows.ofStacks(stackIds, tiles, esql::requireTimeLeft)))
        .compose(sums -> sums.map(Future::succeededFuture).orElseGet(() -> sumInHalves(stackIds)));
  }

  /**
   * Stacks with too many users to list at once are read in smaller groups. Reading their raw events
   * instead would make a stack's estimate depend on which others share its page.
   */
  private Future<Map<String, Sum>> sumInHalves(List<String> stackIds) {
    int half = stackIds.size() / 2;
    Map<String, Sum> sums = new HashMap<>();
    return half == 0
        ? Future.succeededFuture(sums)
        : sumRows(stackIds.subList(0, half))
            .onSuccess(sums::putAll)
            .compose(first -> sumRows(stackIds.subList(half, stackIds.size())))
            .onSuccess(sums::putAll)
            .map(sums);
  }

  /** Even where rows serve, a new stack's events can be found before a flush has given it one. */
  private Future<Map<String, Figures>> addMissingFromRawEvents(
      List<String> stackIds, Map<String, Figures> found) {
    List<String> missing = stackIds.stream().filter(id -> !found.containsKey(id)).toList();
    if (missing.isEmpty()) {
      return Future.succeededFuture(found);
    }
    return esql.run(aggregateRawEvents(missing))
        .map(
            rows -> {
              Map<String, Figures> all = new HashMap<>(found);
              rows.forEach(row -> all.put(row.text(STACK_ID), each -> row.number(each.column())));
              return all;
            });
  }

  private EsqlStatement aggregateRawEvents(List<String> stackIds) {
    EventSelection raw = events.untiledWithin(events.range()).narrowedToStacks(stackIds);
    String aggregates = wanted.stream().map(StackFigure::ofEvents).collect(joining(", "));
    return raw.fromEventsOfPassingStacks()
        .pipe("STATS %s BY %s", aggregates, STACK_ID)
        .pipe("LIMIT %d", stackIds.size());
  }

  private static Figures figuresOf(Sum sum) {
    return figure ->
        switch (figure) {
          case TOTAL -> sum.total();
          case USERS -> sum.users();
          case FIRST_OCCURRENCE -> sum.first().toEpochMilli();
          case LAST_OCCURRENCE -> sum.last().toEpochMilli();
        };
  }
}
