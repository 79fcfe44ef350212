package dev.stackroll.rollup.sketch;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.hash.Hashing;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Random;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

class VisitorSketchTest {
  @Test
  void itIsExactWhileSmallAndWithinTwoPercentBeyond() {
    for (int visitors : new int[] {0, 1, 100, 4_096, 4_097, 20_000, 300_000}) {
      VisitorSketch sketch = of(new Random(visitors).longs(visitors).toArray());
      boolean exact = visitors <= 4_096;
      assertThat(sketch.encode()[0])
          .as("1 is a list, and 2 is registers")
          .isEqualTo((byte) (exact ? 1 : 2));
      assertThat(sketch.count())
          .isCloseTo(visitors, org.assertj.core.api.Assertions.within(exact ? 0L : visitors / 50));
    }
  }

  @Test
  void theBytesDependOnlyOnTheSet() {
    for (int seed = 0; seed < 40; seed++) {
      var random = new Random(seed);
      long[] visitors = random.longs(1 + random.nextInt(9_000)).toArray();
      var merged = new VisitorSketch();
      for (int end = visitors.length; end > 0; ) {
        int start = random.nextInt(end);
        // The parts overlap, and each has been through the store.
        merged.add(
            VisitorSketch.decode(
                of(Arrays.copyOfRange(visitors, start, Math.min(visitors.length, end + 50)))
                    .encode()));
        end = start;
      }
      assertThat(merged.encode()).as("seed %d", seed).isEqualTo(of(visitors).encode());
    }
  }

  @Test
  void addingManyAtOnceIsAddingEach() {
    for (int size : new int[] {0, 1, 300, 4_096, 9_000}) {
      long[] visitors = new Random(size).longs(size).toArray();
      List<VisitorSketch> parts = new ArrayList<>();
      // The halves overlap, and the larger ones have registers.
      parts.add(of(Arrays.copyOf(visitors, 2 * size / 3)));
      Arrays.stream(visitors, size / 2, size).mapToObj(VisitorSketch::of).forEach(parts::add);
      var all = new VisitorSketch();

      all.addAll(parts);

      assertThat(all.encode()).as("%d visitors", size).isEqualTo(of(visitors).encode());
    }
  }

  @Test
  void nobodyIsNoVisitor() {
    assertThat(of(0, 0).count()).isZero();
  }

  @Test
  void bothFormsArePinned() {
    assertThat(HexFormat.of().formatHex(of(0x0102030405060708L, -1L).encode()))
        .isEqualTo("01" + "0002" + "ffffffff" + "01020304");
    byte[] dense = of(LongStream.rangeClosed(1, 5_000).map(n -> n << 32).toArray()).encode();
    assertThat(dense).hasSize(1 + 16_384).startsWith(2);
    assertThat(Hashing.sha256().hashBytes(dense))
        .hasToString("1bd9106dd73883fd828ab31ac51c7f61ef91cf60d16657aa5a1e1f18f930e5d5");
  }

  @Test
  void aTruncatedSketchIsOneClearError() {
    for (byte[] whole :
        List.of(
            of(1L << 40, 2L << 40).encode(), of(new Random(1).longs(5_000).toArray()).encode())) {
      for (int length : new int[] {0, 1, 2, whole.length - 1}) {
        assertThatThrownBy(() -> VisitorSketch.decode(Arrays.copyOf(whole, length)))
            .hasMessageContaining("sketch is truncated");
      }
    }
  }

  private static VisitorSketch of(long... visitors) {
    var sketch = new VisitorSketch();
    Arrays.stream(visitors).mapToObj(VisitorSketch::of).forEach(sketch::add);
    return sketch;
  }
}
