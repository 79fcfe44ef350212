package dev.stackroll.analytics.query.model;

import static org.assertj.core.api.Assertions.assertThat;

import dev.stackroll.model.TimeRange;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class BucketIntervalTest {
  @ParameterizedTest
  @CsvSource({
    "Asia/Kolkata,        2026-03-15, hour, 24",
    "Asia/Kathmandu,      2026-03-15, 30m,  48",
    "Europe/Berlin,       2026-03-15, 6h,   4",
    "Europe/Berlin,       2026-03-29, 6h,   4",
    "Europe/Berlin,       2026-03-29, hour, 23",
    "Europe/Berlin,       2026-10-25, hour, 25",
    "America/St_Johns,    2026-11-01, 3h,   8",
    "Australia/Lord_Howe, 2026-04-05, hour, 24"
  })
  void aDayHasWholeBucketsFromItsMidnight(ZoneId zone, LocalDate day, String width, int buckets) {
    Instant midnight = day.atStartOfDay(zone).toInstant();
    var range = new TimeRange(midnight, day.plusDays(1).atStartOfDay(zone).toInstant());
    var timeline = new Timeline(range, zone, BucketInterval.parse(width), List.of());

    assertThat(timeline.positions()).isEqualTo(buckets);
    assertThat(timeline.bucketAt(0)).isEqualTo(midnight);
  }

  @Test
  void aroundAChangeOfTheClocksBucketsAndGridsAgreeWithAWalkByTheMinute() {
    var random = new SplittableRandom(15);
    List<String> zones =
        List.of("Europe/Berlin", "America/Havana", "Australia/Lord_Howe", "Pacific/Chatham");
    for (int round = 0; round < 60; round++) {
      ZoneId zone = ZoneId.of(zones.get(random.nextInt(zones.size())));
      int minutes = List.of(7, 20, 60, 90, 120, 180, 1_440).get(random.nextInt(7));
      Instant someDay =
          Instant.parse("2026-01-01T00:00:00Z").plus(Duration.ofDays(random.nextInt(300)));
      Instant change = zone.getRules().nextTransition(someDay).getInstant();
      var range =
          new TimeRange(change.minus(Duration.ofHours(26)), change.plus(Duration.ofHours(26)));
      var interval = BucketInterval.parse(minutes + "m");
      List<Instant> starts = startsByWalking(range, zone, minutes);

      for (int i = 1; i < starts.size(); i++) {
        Instant start = starts.get(i - 1);
        Instant next = starts.get(i);
        for (Instant within : List.of(start, next.minusMillis(1))) {
          assertThat(
                  List.of(
                      interval.bucketStart(within, zone), interval.nextBucketStart(within, zone)))
              .as("%s by %dm in %s", within, minutes, zone)
              .containsExactly(start, next);
        }
      }
      assertThat(new Timeline(range, zone, interval, List.of()).partStartsIn(range, 1_000))
          .isEqualTo(Stream.concat(Stream.of(range.start()), starts.stream()).distinct().toList());
    }
  }

  private static List<Instant> startsByWalking(TimeRange range, ZoneId zone, int minutes) {
    List<Instant> starts = new ArrayList<>();
    for (Instant time = range.start(); range.contains(time); time = time.plusSeconds(60)) {
      long reading = minutesOnTheClock(time, zone);
      if (reading % minutes == 0
          || reading / minutes != minutesOnTheClock(time.minusSeconds(60), zone) / minutes) {
        starts.add(time);
      }
    }
    return starts;
  }

  private static long minutesOnTheClock(Instant time, ZoneId zone) {
    return Duration.between(LocalDate.EPOCH.atStartOfDay(), time.atZone(zone).toLocalDateTime())
        .toMinutes();
  }
}
