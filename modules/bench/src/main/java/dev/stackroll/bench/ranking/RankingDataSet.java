package dev.stackroll.bench.ranking;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import dev.stackroll.bench.ZipfDistribution;
import dev.stackroll.model.TimeRange;
import java.time.Duration;
import java.time.Instant;
import java.time.Month;
import java.time.YearMonth;
import java.time.ZoneOffset;
import java.util.Iterator;
import java.util.Random;
import java.util.stream.IntStream;

/** Seeded events over 30 days. Each stack has one event, and the rest fall by Zipf's law. */
public record RankingDataSet(int stacks, int events, int users) {
  public static final RankingDataSet LARGE = new RankingDataSet(25_000, 1_000_000, 100_000);

  /**
   * The range is recent, so that no event has expired. It lies in one month, since the terms
   * baseline is wrong across two indices.
   */
  @SuppressWarnings("TimeInStaticInitializer") // One range serves the whole run.
  public static final TimeRange RANGE = thirtyDaysBefore(YearMonth.now(ZoneOffset.UTC));

  private static final int EVENTS_PER_POST = 5_000;

  /** Gives bodies of JSON Lines in the order of their dates. Each is made when it is asked for. */
  public Iterator<byte[]> posts() {
    Random random = new Random(stacks + events);
    int[] stackOf = drawStacks(random);
    return IntStream.iterate(0, from -> from < events, from -> from + EVENTS_PER_POST)
        .mapToObj(
            from ->
                IntStream.range(from, Math.min(events, from + EVENTS_PER_POST))
                    .mapToObj(number -> event(number, stackOf[number], random))
                    .collect(joining())
                    .getBytes(UTF_8))
        .iterator();
  }

  private int[] drawStacks(Random random) {
    var zipf = new ZipfDistribution(stacks, 1);
    int[] stackOf = new int[events];
    for (int i = 0; i < events; i++) {
      int place = random.nextInt(i + 1);
      stackOf[i] = stackOf[place];
      stackOf[place] = i < stacks ? i : zipf.draw(random);
    }
    return stackOf;
  }

  /** No event has the level of an error, which would put it in a stack of its own. */
  private String event(int number, int stack, Random random) {
    long gap = Duration.between(RANGE.start(), RANGE.end()).toMillis() / events;
    return """
    {"type":"log","source":"shop.Service%d","message":"Request failed","date":"%s",\
    "data":{"@level":"%s","@user":{"identity":"user-%d"}}}
    """
        .formatted(
            stack,
            RANGE.start().plusMillis(number * gap + random.nextLong(gap)),
            random.nextInt(5) == 0 ? "warn" : "info",
            random.nextInt(users));
  }

  private static TimeRange thirtyDaysBefore(YearMonth month) {
    YearMonth after = month.getMonth() == Month.MARCH ? month.minusMonths(1) : month;
    Instant end = after.atDay(1).atStartOfDay(ZoneOffset.UTC).toInstant();
    return new TimeRange(end.minus(Duration.ofDays(30)), end);
  }
}
