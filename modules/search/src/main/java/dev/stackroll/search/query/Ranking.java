package dev.stackroll.search.query;

import static dev.stackroll.search.query.EventSelection.STACK_ID;
import static java.util.function.Function.identity;
import static java.util.stream.Collectors.toMap;

import dev.stackroll.catalog.Stacks;
import dev.stackroll.filter.FilterLimits;
import dev.stackroll.model.Stack;
import dev.stackroll.model.bus.ListQuery;
import dev.stackroll.model.bus.Page;
import dev.stackroll.model.bus.StackRollup;
import dev.stackroll.rollup.Coverages;
import dev.stackroll.search.condition.Statement;
import io.vertx.core.Future;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.ToLongFunction;

/**
 * One page of stacks, ranked by a figure of their matching events. Only that figure is computed for
 * every stack; the other three, and the stored stacks, are read for the page alone.
 */
public final class Ranking {
  private static final Map<String, Metric> SORTS =
      Arrays.stream(Metric.values()).collect(toMap(Metric::column, identity()));

  private final Engine engine;
  private final Stacks stacks;
  private final ListQuery query;
  private final Metric metric;
  private final Pager pager;
  private final EventSelection rawEvents;

  public Ranking(
      Engine engine, Visible visible, Stacks stacks, FilterLimits limits, ListQuery query) {
    this.engine = engine;
    this.stacks = stacks;
    this.query = query;
    ListSort<Metric> sort = ListSort.parse(query.sort(), "-total", SORTS);
    metric = sort.key();
    pager = new Pager("stack-rollups", query, sort);
    rawEvents =
        EventSelection.of(
            engine.names(), visible, query.selection(), pager.range(), pager.now(), limits);
  }

  public Future<Page<StackRollup>> run() {
    // Users do not add up. The other figures then come from raw events too, so that they agree.
    Future<Coverages> coverage =
        metric == Metric.USERS ? Future.succeededFuture(Coverages.NONE) : rawEvents.coverage();
    return ProjectUserCounter.addTo(
        coverage.compose(this::page), engine, rawEvents.visible(), query, pager.range());
  }

  private Future<Page<StackRollup>> page(Coverages coverage) {
    EventSelection selected = rawEvents.tiled(coverage.copies());
    Future<Page<StackRollup>> page =
        rank(selected)
            .map(pager::page)
            .compose(ranked -> hydrate(ranked, rawEvents.tiled(coverage.stacks())));
    return ListLength.addTo(page, engine, query, () -> counting(selected));
  }

  private Future<List<ListPosition>> rank(EventSelection selected) {
    Keyset keyset = pager.keyset(metric.column(), STACK_ID, true);
    int rows = pager.rowsToRead();
    if (!selected.decidesByStack()) {
      return engine.run(keyset.take(mixedMetrics(selected), rows)).map(keyset::positionsOf);
    }
    var join =
        new WindowedJoin(engine, selected, start -> byStack(selected, selected.candidates()));
    return RankingWindowSizer.choose(engine, selected, rows)
        .compose(windows -> join.first(rows, keyset, windows));
  }

  /** Under a mixed filter the join decides which events count, so it must precede the ranking. */
  private Statement mixedMetrics(EventSelection selected) {
    Optional<String> merge = metric.ofParts();
    if (merge.isEmpty()) {
      return byStack(selected, selected.events());
    }
    return selected
        .groups((statement, keys) -> statement.pipe("STATS %s BY %s", metric.ofEvents(), keys))
        .pipe("STATS %s BY %s", merge.get(), STACK_ID);
  }

  private Statement byStack(EventSelection selected, Statement events) {
    return events.pipe("STATS %s BY %s", selected.item(metric), STACK_ID);
  }

  private static Statement counting(EventSelection selected) {
    Statement groups = selected.groups((statement, keys) -> statement.pipe("STATS BY %s", keys));
    if (!selected.decidesByStack()) {
      groups.pipe("STATS BY %s", STACK_ID);
    }
    return groups.pipe("STATS %s = COUNT(*)", ListLength.COLUMN);
  }

  private Future<Page<StackRollup>> hydrate(Page<ListPosition> page, EventSelection selected) {
    List<String> ids = page.rows().stream().map(ListPosition::id).toList();
    Future<Map<String, ToLongFunction<Metric>>> others =
        StackFigureReader.ofStacks(engine, selected, ids, EnumSet.complementOf(EnumSet.of(metric)));
    return stacks
        .find(ids)
        .compose(stored -> others.map(figures -> page.withRows(rollups(page, stored, figures))));
  }

  /** A stack deleted since it was ranked is left out. */
  private List<StackRollup> rollups(
      Page<ListPosition> page, List<Stack> stored, Map<String, ToLongFunction<Metric>> figures) {
    Map<String, Stack> byId = stored.stream().collect(toMap(Stack::id, identity()));
    List<StackRollup> rollups = new ArrayList<>();
    for (ListPosition position : page.rows()) {
      Stack stack = byId.get(position.id());
      ToLongFunction<Metric> row = figures.get(position.id());
      if (stack != null && row != null) {
        rollups.add(
            rollup(stack, each -> each == metric ? position.metric() : row.applyAsLong(each)));
      }
    }
    return rollups;
  }

  static StackRollup rollup(Stack stack, ToLongFunction<Metric> figure) {
    long total = figure.applyAsLong(Metric.TOTAL);
    return new StackRollup(
        stack,
        total,
        // While events arrive, the users may have been read after more of them.
        Math.min(figure.applyAsLong(Metric.USERS), total),
        Instant.ofEpochMilli(figure.applyAsLong(Metric.FIRST_OCCURRENCE)),
        Instant.ofEpochMilli(figure.applyAsLong(Metric.LAST_OCCURRENCE)),
        null);
  }
}
