package dev.stackroll.rollup.coverage;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Iterables;
import com.google.common.collect.Range;
import com.google.common.collect.RangeSet;
import com.google.common.collect.TreeRangeSet;
import dev.stackroll.model.TimeRange;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneId;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.function.BiConsumer;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class RowCoverageTest {
  private static final Instant START = Instant.parse("2010-11-01T00:00:00Z");
  private static final int MINUTES = 14 * 24 * 60;

  /** In these two weeks, St John's went back across midnight, and Havana to it. */
  private static final List<ZoneId> ZONES =
      Stream.of("UTC", "America/St_Johns", "America/Havana", "Asia/Kathmandu", "America/New_York")
          .map(ZoneId::of)
          .toList();

  private final Random random = new Random(9);

  @Test
  void aMonthIsItsDaysBetweenTheHoursAndTheMinutesAtItsEnds() {
    var coverage = new RowCoverage(ZoneId.of("Europe/Berlin"), without(0), without(0));
    RangeTiles tiles = coverage.tile(span("01T10:20", "28T03:40"), List.of());

    assertThat(tiles.days()).containsExactly(span("01T23:00", "27T23:00"));
    assertThat(tiles.hours())
        .containsExactly(span("01T11:00", "01T23:00"), span("27T23:00", "28T03:00"));
    assertThat(tiles.raw())
        .containsExactly(span("01T10:20", "01T11:00"), span("28T03:00", "28T03:40"));
  }

  @Test
  void everyMomentOfTheRangeCountsOnceOnItsOwnSideOfEachBoundaryAndFromNoGap() {
    for (int round = 0; round < 100; round++) {
      ZoneId zone = ZONES.get(round % ZONES.size());
      var coverage = new RowCoverage(zone, without(random.nextInt(4)), without(random.nextInt(4)));
      List<Instant> ends = moments(2);
      var range = new TimeRange(ends.get(0), ends.get(1));
      List<Instant> boundaries = moments(random.nextInt(4));
      check(coverage, range, boundaries, coverage.tile(range, boundaries));
    }
  }

  /** With one event a minute. As in the index, a row is found by the date of its first event. */
  private static void check(
      RowCoverage coverage, TimeRange range, List<Instant> boundaries, RangeTiles tiles) {
    List<Instant> events =
        IntStream.range(-2_000, MINUTES + 2_000).mapToObj(n -> START.plusSeconds(60L * n)).toList();
    List<Instant> counted =
        new ArrayList<>(events.stream().filter(event -> holds(tiles.raw(), event)).toList());
    BiConsumer<List<Instant>, RangeSet<Instant>> count =
        (row, covered) -> {
          assertThat(row).allMatch(covered::contains);
          assertThat(boundaries)
              .noneMatch(
                  boundary ->
                      row.get(0).isBefore(boundary) && !Iterables.getLast(row).isBefore(boundary));
          counted.addAll(row);
        };
    events.stream()
        .collect(Collectors.groupingBy(event -> LocalDate.ofInstant(event, coverage.zone())))
        .values()
        .stream()
        .filter(row -> holds(tiles.days(), row.get(0)))
        .forEach(row -> count.accept(row, coverage.days()));
    events.stream()
        .collect(Collectors.groupingBy(event -> event.truncatedTo(ChronoUnit.HOURS)))
        .values()
        .stream()
        .filter(row -> holds(tiles.hours(), row.get(0)))
        .forEach(row -> count.accept(row, coverage.hours()));

    assertThat(counted.stream().sorted().toList())
        .as("%s", tiles)
        .isEqualTo(events.stream().filter(range::contains).toList());
  }

  private static boolean holds(List<TimeRange> spans, Instant moment) {
    return spans.stream().anyMatch(span -> span.contains(moment));
  }

  private RangeSet<Instant> without(int gaps) {
    RangeSet<Instant> times = TreeRangeSet.create(List.of(Range.atLeast(TimeRange.EARLIEST)));
    moments(gaps)
        .forEach(
            gap ->
                times.remove(Range.closedOpen(gap, gap.plusSeconds(60L * random.nextInt(1, 600)))));
    return times;
  }

  private List<Instant> moments(int count) {
    return random
        .ints(count, 0, MINUTES)
        .sorted()
        .mapToObj(n -> START.plusSeconds(60L * n))
        .toList();
  }

  private static TimeRange span(String start, String end) {
    return new TimeRange(
        Instant.parse("2010-11-" + start + ":00Z"), Instant.parse("2010-11-" + end + ":00Z"));
  }
}
