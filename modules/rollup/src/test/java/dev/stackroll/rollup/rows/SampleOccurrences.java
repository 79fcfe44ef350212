package dev.stackroll.rollup.rows;

import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.Arrays;
import java.util.List;
import java.util.Map;

/** Occurrences with defaults, so that a test shows only the values that matter. */
public final class SampleOccurrences {
  public static final Instant NOON = Instant.parse("2026-03-01T12:00:00Z");

  /** In partitions 0 and 1, and so with different writers when there are several. */
  public static final String STACK = "000000000000000000000000";

  public static final String OTHER_STACK = "010000000000000000000000";

  private SampleOccurrences() {}

  public static StackOccurrence of(String stackId, int count) {
    return of(stackId, NOON, NOON, count, null, List.of());
  }

  public static StackOccurrence of(
      String stackId, Instant arrival, Instant date, int count, String release, List<String> tags) {
    return new StackOccurrence(
        1,
        stackId,
        arrival,
        date,
        LocalDate.ofInstant(date, ZoneOffset.UTC),
        count,
        null,
        release,
        null,
        tags);
  }

  public static Cut cut(int lane, long position, StackOccurrence... occurrences) {
    return cut(Map.of(lane, position), occurrences);
  }

  public static Cut cut(Map<Integer, Long> positions, StackOccurrence... occurrences) {
    var buffer = new RowBuffer();
    Arrays.stream(occurrences).forEach(buffer::add);
    return buffer.seal(positions);
  }
}
