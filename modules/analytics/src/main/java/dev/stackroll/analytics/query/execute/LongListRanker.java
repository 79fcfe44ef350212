package dev.stackroll.analytics.query.execute;

import static com.google.common.base.Preconditions.checkArgument;

import com.google.common.collect.Comparators;
import com.google.common.collect.Iterables;
import dev.stackroll.analytics.query.DimensionNames;
import dev.stackroll.analytics.query.QueryBudget;
import dev.stackroll.analytics.query.QueryContext;
import dev.stackroll.analytics.query.TooManyGroups;
import dev.stackroll.analytics.query.model.CurrencyCounts;
import dev.stackroll.analytics.query.model.DimensionFilter;
import dev.stackroll.analytics.query.model.GroupKey;
import dev.stackroll.analytics.query.model.ResolvedQuery;
import dev.stackroll.analytics.query.model.TableRow;
import dev.stackroll.analytics.query.model.Timeline;
import dev.stackroll.analytics.query.result.ResultTable;
import dev.stackroll.analytics.query.result.RowLister;
import dev.stackroll.model.query.QueryPlan;
import io.vertx.core.Future;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Finds the first rows of a list whose groups do not fit in memory. It reads the groups in full, in
 * sections, and keeps only the leading rows and the count. A section is a range of a dimension's
 * values, which both rollup rows and raw events can be filtered by.
 */
final class LongListRanker {
  /** Nothing is known of the list's length at first, so this is the first section's part of it. */
  private static final double FIRST_WIDTH = 1 / 32.0;

  /** Later sections aim to fill this much of their room, since two are held at once. */
  private static final double AIMED_FULLNESS = 0.5;

  private static final double MAX_GROWTH = 8;

  /** A section that overflowed is taken to have needed twice its room. */
  private static final double FULLNESS_OF_OVERFLOW = 2;

  private final QueryContext context;
  private final ResolvedQuery query;
  private final List<Timeline> timelines;
  private final int wantedRows;

  /** It is null until the currencies of the whole list are known. */
  private final @Nullable Comparator<TableRow> knownOrder;

  private final CurrencyCounts currencies = new CurrencyCounts();
  private final List<QueryPlan> plans = new ArrayList<>();
  private List<TableRow> leaders = List.of();
  private int totalRows;

  static boolean canServe(ResolvedQuery query, long wantedRows) {
    return wantedRows <= ResultTableReader.MAX_NAMED_GROUPS
        && query.interval() == null
        && query.request().limitPerBucket() == null
        && query.groupBy().stream().anyMatch(DimensionNames::isStored);
  }

  /**
   * An order by money depends on the currencies of all rows, so if they turn out to be mixed, the
   * list is read a second time.
   *
   * @param timelines that of the query's range, and then that of the compared range, if any
   */
  static Future<RowLister.Listing> rank(
      QueryContext context,
      ResolvedQuery query,
      List<Timeline> timelines,
      int wantedRows,
      TooManyGroups overflow) {
    var first = new LongListRanker(context, query, timelines, wantedRows, null);
    return first
        .list(overflow)
        .compose(
            listing -> {
              if (!first.currencies.areMixed()) {
                return Future.succeededFuture(listing);
              }
              Comparator<TableRow> order = query.order().given(first.currencies);
              return new LongListRanker(context, query, timelines, wantedRows, order)
                  .list(overflow);
            });
  }

  private LongListRanker(
      QueryContext context,
      ResolvedQuery query,
      List<Timeline> timelines,
      int wantedRows,
      @Nullable Comparator<TableRow> knownOrder) {
    this.context = context;
    this.query = query;
    this.timelines = timelines;
    this.wantedRows = wantedRows;
    this.knownOrder = knownOrder;
  }

  /** Both halves are read at once, so that one is added up while the other waits for a store. */
  private Future<RowLister.Listing> list(TooManyGroups overflow) {
    int values = overflow.values().size();
    return Future.all(
            readBetween(DimensionFilter.always(), overflow, 0, values / 2, FIRST_WIDTH),
            readBetween(DimensionFilter.always(), overflow, values / 2, values, FIRST_WIDTH))
        .map(
            all ->
                new ResultTable(query, timelines.get(0), Map.of(), Map.of(), QueryPlan.of(plans)))
        .map(table -> new RowLister.Listing(leaders, totalRows, table));
  }

  /**
   * Reads the groups that pass {@code whole}, which overflowed, for a run of the sampled values.
   *
   * @param width the part of all sampled values that the next section takes
   */
  private Future<Void> readBetween(
      DimensionFilter whole, TooManyGroups overflow, int first, int end, double width) {
    if (first == end) {
      return Future.succeededFuture();
    }
    int past = Math.min(end, first + (int) Math.ceil(width * overflow.values().size()));
    return readSection(whole.and(rangeOf(overflow, first, past)))
        .map(fullness -> width * Math.min(MAX_GROWTH, AIMED_FULLNESS / fullness))
        .compose(next -> readBetween(whole, overflow, past, end, Math.min(1, next)));
  }

  /**
   * The range ends with the last of the sampled values from {@code first} to before {@code past}.
   * The first range also has the groups with no value, and the last one has no end.
   */
  private static DimensionFilter rangeOf(TooManyGroups overflow, int first, int past) {
    String dimension = overflow.dimension();
    List<String> values = overflow.values();
    checkArgument(first > 0 || past < values.size(), "A section must leave some values out");
    if (first > 0 && past < values.size()) {
      return new DimensionFilter.Within(
          dimension, values.get(first - 1) + '\0', values.get(past - 1));
    }
    var upToCut =
        new DimensionFilter.Any(
            List.of(
                DimensionFilter.missing(dimension),
                new DimensionFilter.Within(
                    dimension, "", values.get((first > 0 ? first : past) - 1))));
    return first > 0 ? new DimensionFilter.Not(upToCut) : upToCut;
  }

  /** Gives how much of its room the section took. One that overflows is cut up in turn. */
  private Future<Double> readSection(DimensionFilter section) {
    return context
        .forSection(own -> readLeaders(own, section))
        .recover(
            failure ->
                TooManyGroups.behind(failure)
                    .map(
                        overflow ->
                            readBetween(section, overflow, 0, overflow.values().size(), 1 / 4.0)
                                .map(FULLNESS_OF_OVERFLOW))
                    .orElseGet(() -> Future.failedFuture(failure)));
  }

  private Future<Double> readLeaders(QueryContext own, DimensionFilter section) {
    QueryBudget budget = own.budget();
    var reader = new ResultTableReader(own, query);
    return Future.all(timelines.stream().map(each -> reader.readGroups(each, section)).toList())
        .compose(
            budget.onWorker(
                all -> {
                  List<ResultTable> tables = all.list();
                  var lister = new RowLister(query, budget, Iterables.get(tables, 1, null));
                  add(lister.unorderedRows(tables.get(0), isIn(section)), tables.get(0).plan());
                  return budget.fullness();
                }));
  }

  /** A subject that ignores or lacks the dimension brings its groups to every section. */
  private Predicate<GroupKey> isIn(DimensionFilter section) {
    return group -> section.holds(name -> group.get(query.groupBy().indexOf(name)));
  }

  private synchronized void add(List<TableRow> section, QueryPlan plan) {
    totalRows += section.size();
    currencies.add(section);
    plans.add(plan);
    Comparator<TableRow> order = knownOrder == null ? query.order().given(currencies) : knownOrder;
    leaders =
        Stream.concat(leaders.stream(), section.stream())
            .collect(Comparators.least(wantedRows, order));
  }
}
