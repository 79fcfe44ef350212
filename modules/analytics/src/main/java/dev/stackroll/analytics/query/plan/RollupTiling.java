package dev.stackroll.analytics.query.plan;

import com.google.common.collect.Comparators;
import dev.stackroll.analytics.query.QueryCostLimit;
import dev.stackroll.analytics.query.model.BucketInterval;
import dev.stackroll.analytics.query.model.Timeline;
import dev.stackroll.model.TimeRange;
import dev.stackroll.model.analytics.Retention;
import dev.stackroll.model.analytics.RollupTier;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;

/**
 * Covers a range with tiles, which never overlap. Each {@code cover} method adds the tiles that it
 * can, and returns the gaps that are left, in order of time.
 */
final class RollupTiling {
  /** Events may be dated an hour ahead, and more arrive while a query runs. */
  private static final Duration MAX_LEAD = Duration.ofHours(1).plusMinutes(15);

  private static final List<RollupTier> COARSEST_FIRST =
      List.of(RollupTier.MONTH, RollupTier.DAY, RollupTier.HOUR, RollupTier.MINUTE);

  private final Retention retention;
  private final ZoneId zone;
  private final Instant now;
  private final Timeline timeline;
  private final Instant coveredFrom;
  private final List<SourcePlan.Tile> tiles = new ArrayList<>();

  /** Rows are complete from {@code coveredFrom} on. */
  RollupTiling(
      Retention retention, ZoneId zone, Instant now, Timeline timeline, Instant coveredFrom) {
    this.retention = retention;
    this.zone = zone;
    this.now = now;
    this.timeline = timeline;
    this.coveredFrom = coveredFrom;
  }

  List<SourcePlan.Tile> tiles() {
    return tiles.stream().sorted(Comparator.comparing(tile -> tile.range().start())).toList();
  }

  /**
   * Months in which no event can lie yet are neither covered nor returned as a gap.
   *
   * @param except a time that is left as a gap, although it may have rows
   */
  List<TimeRange> coverWithCompleteRows(TimeRange except) {
    Instant emptyFrom =
        BucketInterval.of(RollupTier.MONTH).nextBucketStart(now.plus(MAX_LEAD), zone);
    Instant start = timeline.range().start();
    Instant end = Comparators.min(timeline.range().end(), emptyFrom);
    List<TimeRange> open = new ArrayList<>();
    addUnlessEmpty(open, start, Comparators.min(end, except.start()));
    addUnlessEmpty(open, Comparators.max(start, except.end()), end);

    List<TimeRange> gaps = new ArrayList<>(coverWithRows(open, this::completeFrom));
    addUnlessEmpty(
        gaps, Comparators.max(start, except.start()), Comparators.min(end, except.end()));
    gaps.sort(Comparator.comparing(TimeRange::start));
    return gaps;
  }

  /** Such rows hold only what was posted after their retention was lengthened. */
  List<TimeRange> coverWithIncompleteRows(List<TimeRange> gaps) {
    return coverWithRows(gaps, tier -> coveredStart(tier, retention.firstBucket(tier, now, zone)));
  }

  List<TimeRange> coverWithRawEvents(List<TimeRange> gaps, Instant from) {
    List<TimeRange> left = new ArrayList<>();
    for (TimeRange gap : gaps) {
      TimeRange raw = gap.from(from);
      if (raw.start().isBefore(raw.end())) {
        tiles.add(new SourcePlan.Tile(null, raw));
      }
      addUnlessEmpty(left, gap.start(), raw.start());
    }
    return left;
  }

  private List<TimeRange> coverWithRows(
      List<TimeRange> openGaps, Function<RollupTier, Instant> firstUsable) {
    List<TimeRange> gaps = openGaps;
    for (RollupTier tier : COARSEST_FIRST) {
      if (!tier.followsCalendar() || timeline.hasNoBreakInRowsOf(tier, zone)) {
        Instant first = firstUsable.apply(tier);
        gaps = gaps.stream().flatMap(gap -> coverWithRows(tier, first, gap).stream()).toList();
      }
    }
    return gaps;
  }

  private List<TimeRange> coverWithRows(RollupTier tier, Instant first, TimeRange gap) {
    List<TimeRange> left = new ArrayList<>();
    Instant done = gap.start();
    for (TimeRange rows : runsOfRows(tier, first, gap)) {
      addUnlessEmpty(left, done, rows.start());
      tiles.add(new SourcePlan.Tile(tier, rows));
      done = rows.end();
    }
    addUnlessEmpty(left, done, gap.end());
    return left;
  }

  /** Finds the longest runs of rows that lie in the gap, where no row has a break in it. */
  private List<TimeRange> runsOfRows(RollupTier tier, Instant first, TimeRange gap) {
    List<TimeRange> runs = new ArrayList<>();
    boolean unbroken = tier.followsCalendar() || !timeline.hasBreaks();
    Instant from = Comparators.max(gap.start(), first);
    for (int parts = 1; from.isBefore(gap.end()); parts++) {
      QueryCostLimit.TIME_BUCKETS.check(parts);
      Instant to = unbroken ? gap.end() : Comparators.min(gap.end(), timeline.nextBreak(from));
      // Nothing lies before the earliest time, or far ahead, so a row may reach out there.
      Instant start =
          from.equals(TimeRange.EARLIEST) ? from : tier.startOf(tier.bucketFrom(from, zone), zone);
      Instant end =
          to.equals(timeline.range().end()) && to.isAfter(now.plus(MAX_LEAD))
              ? to
              : tier.rowAround(to, zone).start();
      if (start.isBefore(end) && !runs.isEmpty() && runs.get(runs.size() - 1).end().equals(start)) {
        start = runs.remove(runs.size() - 1).start();
      }
      addUnlessEmpty(runs, start, end);
      from = to;
    }
    return runs;
  }

  /**
   * Covers each end of the range with the finest row that holds it, although that row reaches
   * beyond the range.
   */
  List<TimeRange> coverEndsWithWiderRows(List<TimeRange> gaps, Consumer<TimeRange> onWiderRow) {
    List<TimeRange> left = new ArrayList<>();
    for (TimeRange gap : gaps) {
      Instant start = gap.start();
      Instant end = gap.end();
      if (start.equals(timeline.range().start())) {
        start = coverWithRowAround(start, gap, onWiderRow).map(TimeRange::end).orElse(start);
      }
      if (start.isBefore(end) && end.equals(timeline.range().end())) {
        var rest = new TimeRange(start, end);
        Instant last = end.minusMillis(1);
        end = coverWithRowAround(last, rest, onWiderRow).map(TimeRange::start).orElse(end);
      }
      addUnlessEmpty(left, start, end);
    }
    return left;
  }

  private Optional<TimeRange> coverWithRowAround(
      Instant time, TimeRange gap, Consumer<TimeRange> onWiderRow) {
    for (RollupTier tier : List.of(RollupTier.MINUTE, RollupTier.HOUR, RollupTier.DAY)) {
      TimeRange row = tier.rowAround(time, zone);
      var inside =
          new TimeRange(
              Comparators.max(row.start(), timeline.range().start()),
              Comparators.min(row.end(), timeline.range().end()));
      boolean fits =
          tier.followsCalendar()
              ? timeline.hasNoBreakInRowsOf(tier, zone)
              : !timeline.nextBreak(inside.start()).isBefore(inside.end());
      if (fits
          && !row.start().isBefore(completeFrom(tier))
          && gap.contains(inside.start())
          && !inside.end().isAfter(gap.end())) {
        tiles.add(new SourcePlan.Tile(tier, inside));
        onWiderRow.accept(row);
        return Optional.of(inside);
      }
    }
    return Optional.empty();
  }

  private Instant completeFrom(RollupTier tier) {
    return coveredStart(tier, retention.firstCompleteBucket(tier, now, zone));
  }

  private Instant coveredStart(RollupTier tier, Instant firstBucket) {
    return Comparators.max(coveredFrom, tier.startOf(firstBucket, zone));
  }

  private static void addUnlessEmpty(List<TimeRange> ranges, Instant start, Instant end) {
    if (start.isBefore(end)) {
      ranges.add(new TimeRange(start, end));
    }
  }
}
