package dev.stackroll.maintenance.automatic;

import static org.assertj.core.api.Assertions.assertThat;

import dev.stackroll.analytics.AnalyticsEndpoints.DrillDowns;
import dev.stackroll.model.TimeRange;
import dev.stackroll.model.query.QueryPlan.DrillDown;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class DrillDownTallyTest {
  private static final Instant NOW = Instant.parse("2026-06-15T12:00:00Z");
  private static final List<String> DIMENSIONS = List.of("browser", "country");

  /** A comparison reads the same drill-down in two ranges. */
  private static final DrillDowns COMPARISON =
      new DrillDowns(
          1,
          List.of(
              new DrillDown("pageview", DIMENSIONS, TimeRange.ALL.until(NOW), null),
              new DrillDown("pageview", DIMENSIONS, TimeRange.ALL.from(NOW), null)));

  private final DrillDownTally tally = new DrillDownTally();

  @Test
  void theFifthQueryMakesAWishWhichRecursEverLessOften() {
    assertThat(IntStream.rangeClosed(1, 50).filter(query -> makesAWish(NOW)))
        .containsExactly(5, 10, 20, 40);
  }

  @Test
  void aQueryThatIsAskedTwiceADayMakesNone() {
    assertThat(IntStream.range(0, 50).filter(i -> makesAWish(NOW.plus(Duration.ofHours(12L * i)))))
        .isEmpty();
  }

  private boolean makesAWish(Instant now) {
    tally.add(COMPARISON, now);
    return !tally.takeNews().wishes().isEmpty();
  }
}
