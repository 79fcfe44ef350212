package dev.stackroll.analytics.query.raw;

import static dev.stackroll.analytics.query.InvalidQuery.invalid;

import com.google.common.collect.Iterables;
import dev.stackroll.analytics.query.QueryBudget;
import dev.stackroll.analytics.query.QueryContext;
import dev.stackroll.analytics.query.model.DimensionFilter;
import dev.stackroll.analytics.query.plan.SubQuery;
import dev.stackroll.model.TimeRange;
import dev.stackroll.rollup.sketch.VisitorSketch;
import dev.stackroll.search.condition.Condition;
import dev.stackroll.search.condition.EsqlStatement;
import dev.stackroll.search.hits.HitColumns;
import dev.stackroll.search.schema.Column;
import io.vertx.core.Future;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;

/**
 * Runs one scan of raw events, in portions of bounded size. The work thus grows in step with the
 * events, and no reply from Elasticsearch grows with them at all.
 *
 * @param sink is called on worker threads. It may get a group in several parts, which add up.
 */
record RawScanReader(
    QueryContext context,
    DocumentCounter counter,
    SubQuery query,
    RawScan scan,
    Consumer<RawGroup> sink) {

  /** The estimates of so many groups take 26 MB in each of Elasticsearch's threads. */
  static final int MAX_ESTIMATED_GROUPS = 200;

  private static final int MAX_PARTS_AT_ONCE = 1_000;

  /** An estimate near the limit of exact counts is off by only a few. */
  private static final int LEAST_ESTIMATE = VisitorSketch.MAX_EXACT + 32;

  /** A portion that overflows its reply is split into at least about so many. */
  private static final int PARTS_OF_AN_OVERFLOW = 8;

  /**
   * Documents that one statement can group by time.
   *
   * @param maxCount there are no more documents than this
   * @param partStarts the start of the documents' time, and each break of the timeline in it
   */
  private record Window(Condition documents, long maxCount, List<Instant> partStarts) {
    Window narrowed(Condition fewer, long atMost) {
      return new Window(fewer, Math.min(maxCount, atMost), partStarts);
    }
  }

  /**
   * Reads those of the documents that lie in the span.
   *
   * @param maxCount there are no more documents than this
   */
  Future<Void> read(Condition documents, long maxCount, TimeRange span, VisitorTally tally) {
    List<Instant> starts = query.timeline().partStartsIn(span, MAX_PARTS_AT_ONCE + 1);
    if (starts.size() <= MAX_PARTS_AT_ONCE) {
      return read(new Window(Condition.all(documents, during(span)), maxCount, starts), tally);
    }
    Instant cut = starts.get(MAX_PARTS_AT_ONCE);
    Condition before = Condition.all(documents, during(new TimeRange(span.start(), cut)));
    Condition after = Condition.all(documents, during(span.from(cut)));
    // A range may be endless, so the rest is first narrowed to the time that has documents.
    RangeSplitter.Action readRest =
        (rest, time, earlier) -> read(documents, maxCount, spanOf(time), tally);
    return read(new Window(before, maxCount, starts.subList(0, MAX_PARTS_AT_ONCE)), tally)
        .compose(
            done ->
                splitter(Integer.MAX_VALUE).forEachPortion(after, List.of(scan.time()), readRest));
  }

  private Future<Void> read(Window window, VisitorTally tally) {
    return switch (tally) {
      case ESTIMATED -> estimateLargeGroups(window);
      case EXACT -> countExactly(window);
      case NONE, CEILING, LISTED -> {
        boolean lists = statementOf(window, tally).listsIds();
        yield readByTime(window, tally, lists ? limits().listedEvents() : limits().summedEvents());
      }
    };
  }

  /** A small count must be exact, so the groups that turn out to be small are read again. */
  private Future<Void> estimateLargeGroups(Window window) {
    Set<RawGroup.Key> large = new HashSet<>();
    List<RawGroup.Key> small = new ArrayList<>();
    Consumer<RawGroup> keepLarge =
        group -> {
          if (group.countedVisitors() >= LEAST_ESTIMATE || group.countedVisitors() == 0) {
            large.add(group.key());
            sink.accept(group);
          } else {
            small.add(group.key());
          }
        };
    RawScanReader ofOthers =
        into(
            group -> {
              if (!large.contains(group.key())) {
                sink.accept(group);
              }
            });
    return into(keepLarge)
        .readAtOnce(window, VisitorTally.ESTIMATED)
        .compose(
            fitted -> {
              if (!fitted) {
                return countExactly(window);
              }
              return small.isEmpty()
                  ? Future.succeededFuture()
                  : ofOthers.countExactly(narrowedTo(small, window));
            });
  }

  /** The window may keep documents of other groups too. */
  private Window narrowedTo(List<RawGroup.Key> groups, Window window) {
    DimensionFilter values = DimensionFilter.always();
    for (String dimension : query.groupBy()) {
      Set<String> present = new HashSet<>();
      groups.forEach(key -> present.add(key.dimensions().get(dimension)));
      boolean orMissing = present.remove(null);
      values = values.and(new DimensionFilter.OneOf(dimension, present, orMissing));
    }
    List<Condition> times =
        groups.stream()
            .map(RawGroup.Key::time)
            .distinct()
            .map(start -> during(new TimeRange(start, query.timeline().nextBreak(start))))
            .toList();
    Condition documents =
        Condition.all(window.documents(), RawEventFilter.of(values, scan), Condition.any(times));
    return window.narrowed(documents, window.maxCount());
  }

  /** The portions share no visitor, so their counts add up. */
  private Future<Void> countExactly(Window window) {
    Function<Window, Future<Void>> count =
        portion -> readOrSplit(portion, VisitorTally.EXACT, VisitorTally.LISTED);
    int max = limits().exactlyCountedEvents();
    return readOr(
        window,
        max,
        count,
        all -> {
          Condition ofNobody =
              Condition.all(all.documents(), Condition.not(Condition.exists(HitColumns.VISITOR)));
          return split(all, List.of(HitColumns.VISITOR), max, count)
              .compose(done -> read(all.narrowed(ofNobody, all.maxCount()), VisitorTally.NONE));
        });
  }

  private Future<Void> readByTime(Window window, VisitorTally tally, int max) {
    Function<Window, Future<Void>> read = portion -> readOrSplit(portion, tally, tally);
    // The position splits many events of one millisecond, as an import of bare dates makes.
    List<Column> axes = List.of(scan.time(), HitColumns.POSITION);
    return readOr(window, max, read, all -> split(all, axes, max, read));
  }

  /** The documents are counted only if they may be too many. */
  private Future<Void> readOr(
      Window window,
      int max,
      Function<Window, Future<Void>> ifFew,
      Function<Window, Future<Void>> ifMany) {
    Future<Long> count =
        window.maxCount() <= max
            ? Future.succeededFuture(window.maxCount())
            : counter.count(query.event(), window.documents());
    return count
        .map(found -> window.narrowed(window.documents(), found))
        .compose(
            counted ->
                counted.maxCount() == 0
                    ? Future.succeededFuture()
                    : (counted.maxCount() <= max ? ifFew : ifMany).apply(counted));
  }

  private Future<Void> split(
      Window window, List<Column> axes, int max, Function<Window, Future<Void>> action) {
    return splitter(max)
        .forEachPortion(
            window.documents(),
            axes,
            (portion, bounds, earlier) ->
                Future.all(earlier, action.apply(window.narrowed(portion, max))).mapEmpty());
  }

  /** A portion with too many groups is read in short times, which cannot have as many. */
  private Future<Void> readOrSplit(Window portion, VisitorTally tally, VisitorTally ofParts) {
    return readAtOnce(portion, tally)
        .compose(
            fitted -> {
              if (fitted) {
                return Future.succeededFuture();
              }
              if (portion.maxCount() <= 1) {
                throw invalid("The values that the query groups by are too long. Group by less.");
              }
              long max =
                  Math.min(limits().listedEvents(), portion.maxCount() / PARTS_OF_AN_OVERFLOW + 1);
              return readByTime(portion, ofParts, (int) max);
            });
  }

  /** Gives false, and nothing to the sink, if the groups do not fit in one reply. */
  private Future<Boolean> readAtOnce(Window window, VisitorTally tally) {
    QueryBudget budget = context.budget();
    RawGroupStatement groups = statementOf(window, tally);
    return budget
        .compute(
            () ->
                groups.write(
                    new EsqlStatement(index(), window.documents()), limits().groupsInReply()))
        .compose(context.esql()::run)
        .map(Iterables::getOnlyElement)
        .compose(
            budget.onWorker(
                reply -> {
                  PackedLine.allIn(reply).forEach(line -> groups.read(line).ifPresent(sink));
                  return RawGroupStatement.fittedIn(reply);
                }));
  }

  private RawGroupStatement statementOf(Window window, VisitorTally tally) {
    return new RawGroupStatement(query, scan, tally, window.partStarts());
  }

  private RawScanReader into(Consumer<RawGroup> otherSink) {
    return new RawScanReader(context, counter, query, scan, otherSink);
  }

  private RangeSplitter splitter(int maxDocuments) {
    return new RangeSplitter(context, index(), maxDocuments);
  }

  private String index() {
    return counter.indexOf(query.event());
  }

  private RawScanLimits limits() {
    return RawScanLimits.of(context);
  }

  private Condition during(TimeRange range) {
    return RawEventFilter.during(scan.time(), range);
  }

  private static TimeRange spanOf(RangeSplitter.Axis time) {
    return new TimeRange(Instant.ofEpochMilli(time.first()), Instant.ofEpochMilli(time.last() + 1));
  }
}
