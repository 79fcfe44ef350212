package dev.stackroll.search.query.stacks;

import static dev.stackroll.search.query.selection.EventSelection.STACK_ID;
import static java.util.Objects.requireNonNull;

import com.google.common.collect.Maps;
import dev.stackroll.filter.FilterLimits;
import dev.stackroll.model.Stack;
import dev.stackroll.model.query.ListQuery;
import dev.stackroll.model.query.Page;
import dev.stackroll.model.query.StackWithFigures;
import dev.stackroll.rollup.coverage.CoverageByRowKind;
import dev.stackroll.search.condition.EsqlStatement;
import dev.stackroll.search.query.EsqlRunner;
import dev.stackroll.search.query.paging.Keyset;
import dev.stackroll.search.query.paging.ListPosition;
import dev.stackroll.search.query.paging.ListSort;
import dev.stackroll.search.query.paging.Pager;
import dev.stackroll.search.query.paging.Pager.TieOrder;
import dev.stackroll.search.query.paging.WindowedJoin;
import dev.stackroll.search.query.selection.EventSelection;
import dev.stackroll.search.query.selection.ReadScope;
import dev.stackroll.search.query.selection.StackFigure;
import dev.stackroll.search.query.selection.StackFilterResolver;
import dev.stackroll.search.query.stacks.StackFigureReader.Figures;
import io.vertx.core.Future;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Reads one page of stacks, ranked by a figure of their matching events. Only that figure is
 * computed for every stack; the other three, and the stored stacks, are read for the page alone.
 */
public final class StackRanking {
  private static final Map<String, StackFigure> SORTS =
      Maps.uniqueIndex(List.of(StackFigure.values()), StackFigure::column);

  private final EsqlRunner esql;
  private final StackLoader stacks;
  private final ListQuery query;
  private final StackFigure rankedFigure;
  private final Pager pager;
  private final EventSelection selected;

  public StackRanking(
      EsqlRunner esql,
      ReadScope readScope,
      StackLoader stacks,
      FilterLimits limits,
      ListQuery query) {
    this.esql = esql;
    this.stacks = stacks;
    this.query = query;
    ListSort<StackFigure> sort = ListSort.parse(query.sort(), "-total", SORTS);
    rankedFigure = sort.key();
    pager = new Pager("stack-rollups", query, sort);
    selected =
        EventSelection.parse(
            esql.names(), readScope, query.selection(), pager.range(), pager.now(), limits);
  }

  public Future<Page<StackWithFigures>> run() {
    Future<EventSelection> unmixed = new StackFilterResolver(esql, selected).resolveIfMixed();
    Future<Page<StackWithFigures>> page =
        selected
            .findRowCoverage()
            .compose(coverage -> unmixed.compose(events -> readPage(events, coverage)));
    return new ProjectUserCounter(esql, selected.readScope(), pager.range()).addTo(page, query);
  }

  private Future<Page<StackWithFigures>> readPage(
      EventSelection events, CoverageByRowKind coverage) {
    // Elasticsearch ranks its copies of the rollup rows. The other figures use PostgreSQL's rows.
    EventSelection inElasticsearch = events.tiledWith(coverage.stackRowsInElasticsearch());
    Future<Page<StackWithFigures>> page =
        rankedFigure == StackFigure.USERS
            ? rankByUsers(events, events.tiledWith(coverage.facets()))
            : rank(inElasticsearch, events.tiledWith(coverage.stackRowsInPostgres()));
    return pager.addTotal(page, esql, () -> countStacks(inElasticsearch));
  }

  /** Only a row that was divided into facets knows how many users it has. */
  private Future<Page<StackWithFigures>> rankByUsers(EventSelection raw, EventSelection divided) {
    if (divided.tiles() == null || divided.hasMixedFilter()) {
      return rank(raw, raw);
    }
    return new UserRanking(esql, divided, start(), pager.rowsToRead())
        .find(raw)
        .compose(
            found ->
                found.isEmpty()
                    ? rank(raw, raw)
                    : addStacks(
                        found.get().positions(), Future.succeededFuture(found.get().figures())));
  }

  private Future<Page<StackWithFigures>> rank(EventSelection forOrder, EventSelection forOthers) {
    var others =
        new StackFigureReader(esql, forOthers, EnumSet.complementOf(EnumSet.of(rankedFigure)));
    return rankStackIds(forOrder)
        .compose(ranked -> addStacks(ranked, others.read(pager.idsWithinLimit(ranked))));
  }

  private Keyset start() {
    return pager.keyset(rankedFigure.column(), STACK_ID, TieOrder.ASCENDING_ID);
  }

  private Future<List<ListPosition>> rankStackIds(EventSelection events) {
    Keyset keyset = start();
    int rows = pager.rowsToRead();
    if (events.hasMixedFilter()) {
      return esql.run(keyset.take(joinThenAggregate(events), rows)).map(keyset::positionsOf);
    }
    return new WindowedJoin(esql, rows, (some, start) -> perStack(some, some.fromCandidates()))
        .findFirstRows(events, keyset);
  }

  /** Under a mixed filter the join decides which events count, so it must precede the ranking. */
  private EsqlStatement joinThenAggregate(EventSelection events) {
    Optional<String> merge = rankedFigure.ofGroups();
    if (merge.isEmpty()) {
      return perStack(events, events.fromJoinedEvents());
    }
    return events
        .fromJoinedGroups(
            (from, keys) -> from.pipe("STATS %s BY %s", events.aggregateOf(rankedFigure), keys))
        .pipe("STATS %s BY %s", merge.get(), STACK_ID);
  }

  private EsqlStatement perStack(EventSelection events, EsqlStatement from) {
    return from.pipe("STATS %s BY %s", events.aggregateOf(rankedFigure), STACK_ID);
  }

  private Future<Page<StackWithFigures>> addStacks(
      List<ListPosition> ranked, Future<Map<String, Figures>> others) {
    return pager
        .loadPage(ranked, stacks::loadPage)
        .compose(
            page -> others.map(figures -> page.withRows(toRows(page.rows(), ranked, figures))));
  }

  /** A stack whose events have gone since it was ranked is left out. */
  private List<StackWithFigures> toRows(
      List<Stack> stored, List<ListPosition> ranked, Map<String, Figures> otherFigures) {
    Map<String, ListPosition> positions = Maps.uniqueIndex(ranked, ListPosition::id);
    List<StackWithFigures> rows = new ArrayList<>();
    for (Stack stack : stored) {
      long sortValue = requireNonNull(positions.get(stack.id())).sortValue();
      Figures others = otherFigures.get(stack.id());
      if (others != null) {
        Figures all = figure -> figure == rankedFigure ? sortValue : others.get(figure);
        rows.add(all.toRow(stack));
      }
    }
    return rows;
  }

  private static EsqlStatement countStacks(EventSelection events) {
    EsqlStatement groups = events.fromJoinedGroups((from, keys) -> from.pipe("STATS BY %s", keys));
    if (events.hasMixedFilter()) {
      groups.pipe("STATS BY %s", STACK_ID);
    }
    return groups.pipe("STATS %s = COUNT(*)", Pager.TOTAL_COLUMN);
  }
}
