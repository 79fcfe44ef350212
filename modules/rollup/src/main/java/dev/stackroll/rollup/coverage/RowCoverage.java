package dev.stackroll.rollup.coverage;

import com.google.common.collect.ImmutableRangeSet;
import com.google.common.collect.Iterables;
import com.google.common.collect.Range;
import com.google.common.collect.RangeSet;
import com.google.common.collect.TreeRangeSet;
import dev.stackroll.model.TimeRange;
import dev.stackroll.model.analytics.RollupTier;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.zone.ZoneOffsetTransition;
import java.util.ArrayList;
import java.util.List;

/**
 * The times for which hour rows, and day rows, give the same answer as the raw events.
 *
 * @param zone the time zone of the days
 */
public record RowCoverage(ZoneId zone, RangeSet<Instant> hours, RangeSet<Instant> days) {
  static final RowCoverage NONE =
      new RowCoverage(ZoneOffset.UTC, ImmutableRangeSet.of(), ImmutableRangeSet.of());

  RowCoverage without(RangeSet<Instant> gapsOfHours, RangeSet<Instant> gapsOfDays) {
    return new RowCoverage(zone, minus(hours, gapsOfHours), minus(days, gapsOfDays));
  }

  /** Tiles the range with the widest rows that fit. No row straddles one of the boundaries. */
  public RangeTiles tile(TimeRange range, List<Instant> boundaries) {
    RangeSet<Instant> byDay = TreeRangeSet.create();
    RangeSet<Instant> byHour = TreeRangeSet.create();
    Instant start = range.start();
    for (Instant end :
        Iterables.concat(Iterables.filter(boundaries, range::contains), List.of(range.end()))) {
      Range<Instant> piece = Range.closedOpen(start, end);
      byDay.addAll(whole(RollupTier.DAY, days.subRangeSet(piece)));
      byHour.addAll(whole(RollupTier.HOUR, minus(hours.subRangeSet(piece), byDay)));
      start = end;
    }
    RangeSet<Instant> all =
        TreeRangeSet.create(List.of(Range.closedOpen(range.start(), range.end())));
    return new RangeTiles(
        zone, spans(byDay), spans(byHour), spans(minus(minus(all, byDay), byHour)));
  }

  /** Shrinks each span to the whole buckets in it. */
  private List<Range<Instant>> whole(RollupTier tier, RangeSet<Instant> times) {
    List<Range<Instant>> whole = new ArrayList<>();
    for (Range<Instant> span : times.asRanges()) {
      Instant start = tier.startOf(tier.bucketFrom(span.lowerEndpoint(), zone), zone);
      Instant end = tier.startOf(tier.bucketOf(span.upperEndpoint(), zone), zone);
      if (start.isBefore(end)
          && (tier == RollupTier.HOUR || (comesOnce(start) && comesOnce(end)))) {
        whole.add(Range.closedOpen(start, end));
      }
    }
    return whole;
  }

  /** Where clocks go back across a midnight, the days on its two sides overlap. */
  private boolean comesOnce(Instant midnight) {
    ZoneOffsetTransition change =
        zone.getRules().getTransition(LocalDateTime.ofInstant(midnight, zone));
    return change == null
        || !change.getDateTimeAfter().toLocalDate().isBefore(LocalDate.ofInstant(midnight, zone));
  }

  private static RangeSet<Instant> minus(RangeSet<Instant> times, RangeSet<Instant> others) {
    RangeSet<Instant> rest = TreeRangeSet.create(times);
    rest.removeAll(others);
    return rest;
  }

  private static List<TimeRange> spans(RangeSet<Instant> times) {
    return times.asRanges().stream()
        .map(span -> new TimeRange(span.lowerEndpoint(), span.upperEndpoint()))
        .toList();
  }
}
