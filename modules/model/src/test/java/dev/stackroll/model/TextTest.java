package dev.stackroll.model;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.Random;
import org.junit.jupiter.api.Test;

class TextTest {
  @Test
  void nulAndLoneSurrogatesAreReplacedAndPairsKept() {
    assertThat(Text.storable("a\0b\ud83dc\ude00\ud83d\ude00"))
        .isEqualTo("a\ufffdb\ufffdc\ufffd\ud83d\ude00");
  }

  @Test
  void anyCutOfStorableTextSurvivesUtf8() {
    Random random = new Random(3);
    char[] alphabet = {'a', 0, 0xd83d, 0xde00, 0xe9};
    for (int round = 0; round < 2_000; round++) {
      StringBuilder text = new StringBuilder();
      random.ints(8, 0, alphabet.length).forEach(pick -> text.append(alphabet[pick]));
      int limit = random.nextInt(9);
      String cut = Text.truncate(Text.storable(text.toString()), limit);
      assertThat(new String(cut.getBytes(UTF_8), UTF_8)).isEqualTo(cut).doesNotContain("\0");
      assertThat(cut.length()).isBetween(limit - 1, limit);
    }
  }
}
