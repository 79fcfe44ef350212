package dev.stackroll.analytics.query.raw;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import co.elastic.clients.elasticsearch.core.SearchRequest;
import com.google.common.collect.Lists;
import com.google.common.math.LongMath;
import dev.stackroll.analytics.query.QueryBudget;
import dev.stackroll.analytics.query.QueryContext;
import dev.stackroll.model.TimeRange;
import dev.stackroll.search.client.Searches;
import dev.stackroll.search.condition.Condition;
import dev.stackroll.search.condition.QueryDsl;
import dev.stackroll.search.hits.HitColumns;
import dev.stackroll.search.schema.Column;
import io.vertx.core.Future;
import java.math.RoundingMode;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.BiFunction;

/**
 * Splits the documents that meet a condition into portions of bounded size, by ranges of their
 * columns, and works through the portions in order.
 */
public record RangeSplitter(QueryContext context, String index, int maxDocuments) {
  /** A column that every document has, and bounds on it. Both ends are included. */
  public record Axis(Column column, long first, long last) {
    static Axis of(Column column) {
      return column.kind() == Column.Kind.DATE
          ? new Axis(column, TimeRange.EARLIEST.toEpochMilli(), TimeRange.LATEST.toEpochMilli() - 1)
          : new Axis(column, Long.MIN_VALUE, Long.MAX_VALUE);
    }

    Condition condition() {
      return Condition.between(column, first, last);
    }

    /** The span may need all 64 bits, so it is taken as unsigned. */
    List<Axis> split(long parts) {
      long step = Long.divideUnsigned(last - first, parts);
      List<Axis> all = new ArrayList<>();
      long from = first;
      for (; Long.compareUnsigned(last - from, step) > 0; from += step + 1) {
        all.add(new Axis(column, from, from + step));
      }
      all.add(new Axis(column, from, last));
      return all;
    }

    /** Elasticsearch gives the extremes as doubles, which round what has more than 53 bits. */
    Axis within(double least, double most) {
      return new Axis(
          column,
          Math.max(first, (long) Math.ceil(Math.nextDown(least))),
          Math.min(last, (long) Math.floor(Math.nextUp(most))));
    }
  }

  public interface Action {
    /**
     * Works on one portion.
     *
     * @param bounds the portion's range of the first column
     * @param earlierPortions completes when the earlier portions have been dealt with
     */
    Future<Void> on(Condition portion, Axis bounds, Future<Void> earlierPortions);
  }

  /**
   * A later column splits the documents that agree on all columns before it. Two portions are under
   * way at a time, so that Elasticsearch works on one while the other is read.
   */
  public Future<Void> forEachPortion(Condition condition, List<Column> columns, Action action) {
    List<Axis> axes = columns.stream().map(Axis::of).toList();
    var latest = new AtomicReference<Future<Void>>(Future.succeededFuture());
    // Each start completes with the portion before it, so that the walk stays one ahead.
    BiFunction<Condition, Axis, Future<Void>> start =
        (portion, bounds) ->
            latest.getAndSet(action.on(portion, bounds, requireNonNull(latest.get())));
    return walk(condition, axes, start).compose(allStarted -> latest.get());
  }

  /** Counts the documents. The count may be too high, if the condition is deeply nested. */
  public static Future<Long> count(QueryContext context, String index, Condition condition) {
    return context
        .esql()
        .search(search -> counting(search, index, condition))
        .map(Searches::totalOf);
  }

  /**
   * Finding an axis's extremes takes several times as long as counting. Hashes spread evenly and
   * need none, unless a part of their range turns out to be crowded.
   */
  private Future<Void> walk(
      Condition condition, List<Axis> axes, BiFunction<Condition, Axis, Future<Void>> action) {
    Axis axis = axes.get(0);
    if (!axis.column().equals(HitColumns.VISITOR)) {
      return walkBetweenExtremes(condition, axes, action);
    }
    return count(context, index, Condition.all(condition, axis.condition()))
        .compose(
            count ->
                count <= maxDocuments || axis.equals(Axis.of(axis.column()))
                    ? splitOrRun(condition, axes, action, axis, count)
                    : walkBetweenExtremes(condition, axes, action));
  }

  private Future<Void> walkBetweenExtremes(
      Condition condition, List<Axis> axes, BiFunction<Condition, Axis, Future<Void>> action) {
    Axis axis = axes.get(0);
    String column = axis.column().name();
    return context
        .esql()
        .search(
            search ->
                counting(search, index, Condition.all(condition, axis.condition()))
                    .aggregations("first", first -> first.min(of -> of.field(column)))
                    .aggregations("last", last -> last.max(of -> of.field(column))))
        .compose(
            found -> {
              Axis occupied =
                  axis.within(
                      requireNonNullElse(Searches.aggregateOf(found, "first").min().value(), 0.0),
                      requireNonNullElse(Searches.aggregateOf(found, "last").max().value(), 0.0));
              return splitOrRun(condition, axes, action, occupied, Searches.totalOf(found));
            });
  }

  private Future<Void> splitOrRun(
      Condition condition,
      List<Axis> axes,
      BiFunction<Condition, Axis, Future<Void>> action,
      Axis occupied,
      long count) {
    QueryBudget budget = context.budget();
    budget.requireRunning();
    if (count == 0) {
      return Future.succeededFuture();
    }
    List<Axis> laterAxes = axes.subList(1, axes.size());
    long portions = LongMath.divide(count, maxDocuments, RoundingMode.CEILING);
    if (portions > 1 && occupied.first() < occupied.last()) {
      // Events are seldom spread evenly, so each part is counted again.
      return budget.inSequence(
          occupied.split(portions + portions / 4),
          part -> walk(condition, Lists.asList(part, laterAxes.toArray(Axis[]::new)), action));
    }
    Condition portion = Condition.all(condition, occupied.condition());
    return portions == 1 || laterAxes.isEmpty()
        ? action.apply(portion, occupied)
        : walk(portion, laterAxes, (part, bounds) -> action.apply(part, occupied));
  }

  private static SearchRequest.Builder counting(
      SearchRequest.Builder search, String index, Condition condition) {
    Condition forLucene =
        Condition.all(condition.conjuncts().stream().filter(QueryDsl::isShallowEnough).toList());
    return Searches.counting(search, index, forLucene);
  }
}
