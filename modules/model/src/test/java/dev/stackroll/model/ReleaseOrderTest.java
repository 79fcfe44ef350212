package dev.stackroll.model;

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
          "1.0.0",
          "1.2.3.4",
          "1.2.3.10",
          "1.2.3",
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
    "1.2.3+b7,01.02.03"
  })
  void spellingsOfOneVersionAreEqual(String one, String other) {
    assertThat(ReleaseOrder.compare(one, other)).hasValue(0);
  }

  @ParameterizedTest
  @ValueSource(strings = {"6f929bb", "1234567", "build-7", "", "1.x", "2026-03-15", "15-hotfix"})
  void otherNamesHaveNoOrderOfTheirOwn(String name) {
    assertThat(ReleaseOrder.compare(name, "1.0.0")).isEmpty();
  }

  @Test
  void theTieBreakGivesOneOrderWhateverTheOrderOfArrival() {
    List<String> expected = new ArrayList<>(List.of("6f929bb", "build-10", "build-7"));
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
