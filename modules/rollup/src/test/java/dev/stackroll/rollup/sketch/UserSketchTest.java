package dev.stackroll.rollup.sketch;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.hash.Hashing;
import java.util.HexFormat;
import java.util.Random;
import java.util.stream.LongStream;
import org.assertj.core.data.Percentage;
import org.junit.jupiter.api.Test;

class UserSketchTest {
  @Test
  void itCountsExactlyToItsLimitAndCloselyBeyond() {
    assertThat(numbered(1, 10_000).count()).isEqualTo(10_000);
    for (int users : new int[] {10_001, 50_000, 1_000_000}) {
      var sketch = new UserSketch();
      sketch.addAll(new Random(users).longs(users));
      // Three standard errors.
      assertThat(sketch.count()).isCloseTo(users, Percentage.withPercentage(1.2));
    }
  }

  @Test
  void overlappingPartsMergeToTheBytesOfTheWhole() {
    for (int users : new int[] {9, 10_000, 12_000, 30_000}) {
      UserSketch merged = UserSketch.decode(numbered(1, users * 2 / 3).encode());
      merged.add(numbered(users / 3, users));
      assertThat(merged.encode()).isEqualTo(numbered(1, users).encode());
    }
  }

  @Test
  void bothFormsArePinned() {
    assertThat(HexFormat.of().formatHex(numbered(1, 2).encode()))
        .isEqualTo("01" + "0002" + "00000001" + "00000002");
    byte[] dense = numbered(1, 10_001).encode();
    assertThat(dense).hasSize(1 + 32_768).startsWith(2);
    assertThat(Hashing.sha256().hashBytes(dense))
        .hasToString("c4681d885c8ddef9189b2e82f6f9288158250914cf73d18acf7a4e1fb7c7099a");
  }

  private static UserSketch numbered(int first, int last) {
    var sketch = new UserSketch();
    sketch.addAll(LongStream.rangeClosed(first, last).map(number -> number << 32));
    return sketch;
  }
}
