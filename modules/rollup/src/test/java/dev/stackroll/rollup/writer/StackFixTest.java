package dev.stackroll.rollup.writer;

import static dev.stackroll.rollup.rows.SampleOccurrences.NOON;
import static dev.stackroll.rollup.rows.SampleOccurrences.STACK;
import static org.assertj.core.api.Assertions.assertThat;

import dev.stackroll.rollup.rows.SampleOccurrences;
import dev.stackroll.rollup.rows.StackCountersRow;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class StackFixTest {
  private static final Map<String, Long> SIGHTINGS =
      Map.of("zebra", 1L, "2.0.0", 2L, "mango", 3L, "1.9.0", 4L, "apple", 5L, "unfixed", 6L);

  @ParameterizedTest(name = "fixed in {0}; {1} arrives at {2}, dated {3}: {4}")
  @CsvSource({
    ",         ,       1,  1, true",
    ",         ,       1, -1, false",
    ",         ,       1,  0, false",
    ",         ,      -1,  1, false",
    "2.0.0,    2.0.0,  1, -9, true",
    "2.0,      v2.0.0, 1,  1, true",
    "2.0.0,    10.0.0, 1,  1, true",
    "2.0.0,    1.9.0,  1,  1, false",
    "2.0.0,    2.0.0, -1,  1, false",
    "2.0.0,    ,       1,  1, false",
    "mango,    mango,  1,  1, true",
    "mango,    apple,  1,  1, true",
    "mango,    zebra,  1,  1, false",
    "mango,    1.9.0,  1,  1, true",
    "2.0.0,    zebra,  1,  1, false",
    "upcoming, apple,  1,  1, false"
  })
  void anEventRegressesAFixedStackOnlyIfItShowsTheFixFailed(
      String fixedIn, String release, int arrival, int date, boolean regresses) {
    assertThat(new StackFix(NOON, fixedIn).isRefutedBy(event(arrival, date, release), SIGHTINGS))
        .isEqualTo(regresses);
  }

  @Test
  void twoEventsDoNotAddUpToARegressionThatNeitherIs() {
    StackCountersRow both = event(-1, 1, "2.0.0");
    both.add(event(1, -1, "1.9.0"));

    assertThat(new StackFix(NOON, null).isRefutedBy(both, SIGHTINGS)).isFalse();
    assertThat(new StackFix(NOON, "2.0.0").isRefutedBy(both, SIGHTINGS)).isFalse();
  }

  private static StackCountersRow event(int arrival, int date, String release) {
    return StackCountersRow.of(
        SampleOccurrences.of(
            STACK, NOON.plusSeconds(arrival), NOON.plusSeconds(date), 1, release, List.of()));
  }
}
