package dev.stackroll.rollup.rows;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Arrays;
import org.junit.jupiter.api.Test;

/** Stored data outlives releases. If one of these fails, mend the code and not the value. */
class SeriesTest {
  @Test
  void keysAndPartitionsArePinned() {
    var series = new Series(7, 3, "pageview", Arrays.asList("/é", null, ""));
    assertThat(series.placeKey()).hasToString("92baec85-7644-b601-d569-860ec19c264a");
    assertThat(series.partition()).isEqualTo(20);
  }
}
