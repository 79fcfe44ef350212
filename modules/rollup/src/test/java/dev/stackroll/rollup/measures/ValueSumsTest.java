package dev.stackroll.rollup.measures;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.primitives.Doubles;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.Test;

class ValueSumsTest {
  @Test
  void decimalsAddUpAsPeopleExpect() {
    assertThat(of(0.1, 0.2).get("v").sum().doubleValue()).isEqualTo(0.3);
  }

  @Test
  void hugeValuesKeepTheirMeanAndSpread() {
    ValueSum sum = of(1e308, 1e308, 1e308).get("v");
    assertThat(sum.mean()).isEqualTo(1e308);
    assertThat(sum.variance()).isZero();
  }

  @Test
  void theOrderOfAddingCannotMatter() {
    for (int seed = 0; seed < 100; seed++) {
      var random = new Random(seed);
      double[] values =
          random
              .longs(1 + random.nextInt(20))
              .mapToDouble(Double::longBitsToDouble)
              .map(value -> Double.isFinite(value) ? value : 0)
              .toArray();
      var backwards = new ValueSums();
      for (int i = values.length - 1; i >= 0; i--) {
        backwards.add(ValueSums.decode(of(values[i]).encode()));
      }
      assertThat(backwards.encode()).as("seed %d", seed).isEqualTo(of(values).encode());
      assertThat(backwards.get("v").min()).isEqualTo(Doubles.min(values));
      assertThat(backwards.get("v").max()).isEqualTo(Doubles.max(values));
    }
  }

  @Test
  void aFullRowSaysWhichNamesItMayHaveLost() {
    var sums = new ValueSums();
    for (int name = 1_300; name >= 1_000; name--) {
      sums.add(ValueSums.of(Map.of("v" + name, 1.0)));
    }
    assertThat(sums.mayHaveLost("v1255")).isFalse();
    assertThat(sums.mayHaveLost("v1256")).isTrue();
  }

  @Test
  void theBytesArePinnedAndATruncationIsOneClearError() {
    byte[] whole = of(1.5, -2).encode();
    assertThat(HexFormat.of().formatHex(whole))
        .isEqualTo(
            "01"
                + "0001"
                + "000176"
                + "0000000000000002"
                + ("0001" + "00000001" + "fb")
                + ("0002" + "00000002" + "0271")
                + "c000000000000000"
                + "3ff8000000000000");
    for (int length = 0; length < whole.length; length++) {
      byte[] truncated = Arrays.copyOf(whole, length);
      assertThatThrownBy(() -> ValueSums.decode(truncated)).hasMessageContaining("truncated");
    }
  }

  private static ValueSums of(double... values) {
    var sums = new ValueSums();
    Arrays.stream(values).forEach(value -> sums.add(ValueSums.of(Map.of("v", value))));
    return sums;
  }
}
