package dev.stackroll.analytics.query;

import com.google.common.collect.Comparators;
import dev.stackroll.model.TimeRange;
import dev.stackroll.model.analytics.Retention;
import dev.stackroll.model.analytics.Rules;
import dev.stackroll.model.analytics.Tier;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;

/** Lays whole rollup rows over a range, the coarsest first, and finds what they leave. */
final class Tiling {
  /** Events may be dated an hour ahead, and more arrive while a query runs. */
  private static final Duration LEAD = Duration.ofHours(1).plusMinutes(15);

  private static final List<Tier> COARSEST_FIRST =
      List.of(Tier.MONTH, Tier.DAY, Tier.HOUR, Tier.MINUTE);

  private final Retention retention;
  private final ZoneId zone;
  private final Instant now;
  private final Timeline timeline;
  private final Instant coveredFrom;
  private final List<Cover.Piece> pieces = new ArrayList<>();

  /** Rows are complete from {@code coveredFrom} on. */
  Tiling(Rules rules, Instant now, Timeline timeline, Instant coveredFrom) {
    retention = rules.retention();
    zone = rules.zone();
    this.now = now;
    this.timeline = timeline;
    this.coveredFrom = coveredFrom;
  }

  List<Cover.Piece> pieces() {
    return pieces;
  }

  /** Gives the gaps, in order. Months in which no event can lie yet are not read at all. */
  List<TimeRange> lay() {
    List<TimeRange> gaps = new ArrayList<>();
    TimeRange range = timeline.range();
    addUnlessEmpty(
        gaps,
        range.start(),
        Comparators.min(range.end(), Interval.of(Tier.MONTH).next(now.plus(LEAD), zone)));
    return lay(gaps, this::firstWhole);
  }

  private List<TimeRange> lay(List<TimeRange> open, Function<Tier, Instant> firstUsable) {
    List<TimeRange> gaps = open;
    for (Tier tier : COARSEST_FIRST) {
      if (!tier.isLocal() || timeline.fitsAll(tier, zone)) {
        Instant first = firstUsable.apply(tier);
        gaps = gaps.stream().flatMap(gap -> lay(tier, first, gap).stream()).toList();
      }
    }
    return gaps;
  }

  private List<TimeRange> lay(Tier tier, Instant first, TimeRange gap) {
    List<TimeRange> left = new ArrayList<>();
    Instant done = gap.start();
    for (TimeRange rows : rowsIn(tier, first, gap)) {
      addUnlessEmpty(left, done, rows.start());
      pieces.add(new Cover.Piece(tier, rows));
      done = rows.end();
    }
    addUnlessEmpty(left, done, gap.end());
    return left;
  }

  /** The longest runs of rows that lie in the gap and have no break in them. */
  private List<TimeRange> rowsIn(Tier tier, Instant first, TimeRange gap) {
    List<TimeRange> runs = new ArrayList<>();
    boolean unbroken = tier.isLocal() || !timeline.hasBreaks();
    Instant from = Comparators.max(gap.start(), first);
    for (int parts = 1; from.isBefore(gap.end()); parts++) {
      Limit.TIME_BUCKETS.check(parts);
      Instant to = unbroken ? gap.end() : Comparators.min(gap.end(), timeline.nextBreak(from));
      // Nothing lies before the earliest time, or far ahead, so a row may reach out there.
      Instant start =
          from.equals(TimeRange.EARLIEST) ? from : tier.startOf(tier.bucketFrom(from, zone), zone);
      Instant end =
          to.equals(timeline.range().end()) && to.isAfter(now.plus(LEAD))
              ? to
              : rowAround(tier, to).start();
      if (start.isBefore(end) && !runs.isEmpty() && runs.get(runs.size() - 1).end().equals(start)) {
        start = runs.remove(runs.size() - 1).start();
      }
      addUnlessEmpty(runs, start, end);
      from = to;
    }
    return runs;
  }

  /**
   * Answers an outer end of the range with the finest row that holds it, though that reaches
   * beyond. Gives what is left of the gap, and tells of each row taken.
   */
  List<TimeRange> widen(TimeRange gap, Consumer<TimeRange> taken) {
    Instant start = gap.start();
    Instant end = gap.end();
    if (start.equals(timeline.range().start())) {
      start = takeRowAround(start, gap, taken).map(TimeRange::end).orElse(start);
    }
    if (start.isBefore(end) && end.equals(timeline.range().end())) {
      end =
          takeRowAround(end.minusMillis(1), new TimeRange(start, end), taken)
              .map(TimeRange::start)
              .orElse(end);
    }
    List<TimeRange> left = new ArrayList<>();
    addUnlessEmpty(left, start, end);
    return left;
  }

  private Optional<TimeRange> takeRowAround(
      Instant time, TimeRange gap, Consumer<TimeRange> taken) {
    for (Tier tier : List.of(Tier.MINUTE, Tier.HOUR, Tier.DAY)) {
      TimeRange row = rowAround(tier, time);
      var inside =
          new TimeRange(
              Comparators.max(row.start(), timeline.range().start()),
              Comparators.min(row.end(), timeline.range().end()));
      boolean fits =
          tier.isLocal()
              ? timeline.fitsAll(tier, zone)
              : !timeline.nextBreak(inside.start()).isBefore(inside.end());
      if (fits
          && !row.start().isBefore(firstWhole(tier))
          && gap.contains(inside.start())
          && !inside.end().isAfter(gap.end())) {
        pieces.add(new Cover.Piece(tier, inside));
        taken.accept(row);
        return Optional.of(inside);
      }
    }
    return Optional.empty();
  }

  /**
   * Lays rows that hold only what was posted after their retention was lengthened, and gives what
   * is left of the gap.
   */
  List<TimeRange> layIncomplete(TimeRange gap) {
    return lay(List.of(gap), tier -> coveredStart(tier, retention.firstBucket(tier, now, zone)));
  }

  private Instant firstWhole(Tier tier) {
    return coveredStart(tier, retention.firstWholeBucket(tier, now, zone));
  }

  private Instant coveredStart(Tier tier, Instant firstBucket) {
    return Comparators.max(coveredFrom, tier.startOf(firstBucket, zone));
  }

  private TimeRange rowAround(Tier tier, Instant time) {
    Instant bucket = tier.bucketOf(time, zone);
    return new TimeRange(tier.startOf(bucket, zone), tier.startOf(tier.next(bucket), zone));
  }

  static void addUnlessEmpty(List<TimeRange> ranges, Instant start, Instant end) {
    if (start.isBefore(end)) {
      ranges.add(new TimeRange(start, end));
    }
  }
}
