package dev.stackroll.rollup.rows;

import static org.assertj.core.api.Assertions.assertThat;

import dev.stackroll.model.EnvironmentStart;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import org.junit.jupiter.api.Test;

class EnvironmentStartsTest {
  @Test
  void aFloodOfEnvironmentsLeavesTheEarliestInAnyOrder() {
    var random = new Random(17);
    List<EnvironmentStart> events = new ArrayList<>();
    for (int date = 0; date < 1_000; date++) {
      events.add(new EnvironmentStart("pr-" + random.nextInt(120), date, "1." + date, date));
    }
    Set<String> met = new HashSet<>();
    List<EnvironmentStart> earliest =
        events.stream()
            .filter(event -> met.add(event.environment()))
            .limit(EnvironmentStarts.MAX_ENVIRONMENTS)
            .toList();

    for (int round = 0; round < 20; round++) {
      Collections.shuffle(events, random);
      assertThat(EnvironmentStarts.plus(List.of(), events)).isEqualTo(earliest);
    }
  }

  @Test
  void theFirstReleaseIsThatOfTheEarliestEventThatNamesOne() {
    List<EnvironmentStart> events =
        List.of(
            new EnvironmentStart("qa", 3, "1.0", 3),
            new EnvironmentStart("QA", 1, null, 0),
            new EnvironmentStart("qa", 2, "2.0", 2));

    assertThat(EnvironmentStarts.plus(List.of(), events))
        .containsExactly(new EnvironmentStart("QA", 1, "2.0", 2));
  }
}
