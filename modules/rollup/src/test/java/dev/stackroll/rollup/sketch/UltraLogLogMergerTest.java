package dev.stackroll.rollup.sketch;

import static org.assertj.core.api.Assertions.assertThat;

import com.dynatrace.hash4j.distinctcount.UltraLogLog;
import java.util.SplittableRandom;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class UltraLogLogMergerTest {
  private static final int PRECISION = 14;

  @ParameterizedTest
  @CsvSource({"0, 0", "0, 5000", "5000, 0", "5000, 5000", "9000, 300000", "1000000, 700000"})
  void aMergeGivesTheBytesThatTheLibrarysDoes(int own, int others) {
    UltraLogLog merged = sketchOf(own, 1);
    UltraLogLog other = sketchOf(others, 2);
    UltraLogLog expected = merged.copy().add(other);

    UltraLogLogMerger.merge(merged, other);

    assertThat(merged.getState()).isEqualTo(expected.getState());
  }

  @Test
  void theRarestRanksMergeAsWell() {
    for (int one = 0; one < Long.SIZE; one++) {
      for (int other = 0; other < Long.SIZE; other++) {
        UltraLogLog merged = UltraLogLog.create(PRECISION).add(1L << one >>> 1);
        long hash = 1L << other >>> 1;
        UltraLogLog expected = merged.copy().add(hash);

        UltraLogLogMerger.merge(merged, UltraLogLog.create(PRECISION).add(hash));

        assertThat(merged.getState()).isEqualTo(expected.getState());
      }
    }
  }

  private static UltraLogLog sketchOf(int hashes, long seed) {
    UltraLogLog sketch = UltraLogLog.create(PRECISION);
    new SplittableRandom(seed).longs(hashes).forEach(sketch::add);
    return sketch;
  }
}
