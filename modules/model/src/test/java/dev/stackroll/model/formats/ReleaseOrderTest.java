package dev.stackroll.model.formats;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ReleaseOrderTest {
  private static final List<String> ASCENDING =
      List.of(
          "0.9",
          "1.0.0-2",
          "1.0.0-10",
          "1.0.0-alpha",
          "1.0.0-alpha.1",
          "1.0.0-alpha.beta",
          "1.0.0-rc.1",
          "1.0.0rc9",
          "1.0.0-RC10",
          "1.0.0",
          "1.2.3",
          "1.2.3.4",
          "1.2.3.10",
          "1.10",
          "2",
          "20260315.1",
          "99999999999999999999.0");

  @Test
  void versionsFollowSemVerPrecedence() {
    for (int i = 0; i < ASCENDING.size(); i++) {
      for (int j = 0; j < ASCENDING.size(); j++) {
        assertThat(
                Integer.signum(
                    ReleaseOrder.compare(ASCENDING.get(i), ASCENDING.get(j)).orElseThrow()))
            .as("%s against %s", ASCENDING.get(i), ASCENDING.get(j))
            .isEqualTo(Integer.compare(i, j));
      }
    }
  }

  @ParameterizedTest
  @CsvSource({
    "1,1.0.0",
    "v1.2,1.2.0",
    "shop@1.2.3,1.2.3",
    "4.0.1039 6f929bbe18,4.0.1039",
    "1.2.3+b7,01.02.03",
    "Shop-v1.2.3.0,shop@1.2.3",
    "@acme/web-2@1.2,1.2",
    "1.2+6f929bb,1.2+6f929bb"
  })
  void spellingsOfOneVersionAreEqual(String one, String other) {
    assertThat(ReleaseOrder.compare(one, other)).hasValue(0);
  }

  @ParameterizedTest
  @ValueSource(strings = {"6f929bb", "1234567", "build-7", "", "1.x", "shop-6f929bb", "15-hotfix"})
  void otherNamesHaveNoOrderOfTheirOwn(String name) {
    assertThat(ReleaseOrder.compare(name, "1.0.0")).isEmpty();
  }

  @ParameterizedTest
  @CsvSource({
    "app@2.0.0+9,app@2.0.0+12",
    "app@2.0.0+12,app@2.0.1+1",
    "2.0.0+build.9,2.0.0+build.12",
    "2.0 (9),2.0 (12)",
    "shop-2.0.0,shop-2.1.0",
    "shop-api-2.9.0,shop-api-2.10.0",
    "shop-2.1.0-beta.2,shop-2.1.0",
    "release/v2.9,release/v2.10",
    "My Shop 2.9,My Shop 2.10",
    "shop_2.0.0,2.1.0",
    "build-7,build-10",
    "2026-03-15,2026-11-02",
    "shop-2026-03-15.2,shop-2026-03-15.10"
  })
  void aVersionIsFoundAmongAProductsNameAndItsBuild(String earlier, String later) {
    assertThat(ReleaseOrder.compare(earlier, later).orElseThrow()).isNegative();
    assertThat(ReleaseOrder.compare(later, earlier).orElseThrow()).isPositive();
    assertThat(ReleaseOrder.TIE_BREAK.compare(earlier, later)).isNegative();
  }

  @ParameterizedTest
  @CsvSource({"web@5.0.0,api@1.0.0", "2.0.0+6f929bb,2.0.0+0a1b2c3", "shop-1234567,shop-7654321"})
  void otherProductsAndCommitsHaveNoOrder(String one, String other) {
    assertThat(ReleaseOrder.compare(one, other)).isEmpty();
  }

  @Test
  void theTieBreakIsATotalOrderOfAnyNames() {
    List<String> pieces =
        List.of("shop", "-", "@", "+", " ", ".", "0", "1", "10", "1.2", "rc", "é");
    Random random = new Random(15);
    List<String> names = new ArrayList<>();
    for (int i = 0; i < 150; i++) {
      var name = new StringBuilder();
      random.ints(random.nextInt(6), 0, pieces.size()).forEach(at -> name.append(pieces.get(at)));
      names.add(name.toString());
    }
    names.sort(ReleaseOrder.TIE_BREAK);
    for (int i = 0; i < names.size(); i++) {
      for (String later : names.subList(i, names.size())) {
        assertThat(ReleaseOrder.TIE_BREAK.compare(names.get(i), later)).isNotPositive();
        assertThat(ReleaseOrder.compare(names.get(i), later).orElse(0)).isNotPositive();
      }
    }
  }

  @Test
  void theTieBreakGivesOneOrderWhateverTheOrderOfArrival() {
    List<String> expected = new ArrayList<>(List.of("6f929bb", "hotfix", "main"));
    expected.addAll(ASCENDING);
    Random random = new Random(7);
    for (int round = 0; round < 100; round++) {
      List<String> names = new ArrayList<>(expected);
      Collections.shuffle(names, random);
      names.sort(ReleaseOrder.TIE_BREAK);
      assertThat(names).isEqualTo(expected);
    }
  }
}
