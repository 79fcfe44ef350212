package dev.stackroll.search.schema;

import static org.assertj.core.api.Assertions.assertThat;

import dev.stackroll.model.Json;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Stored documents depend on these terms. */
class TermsTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          Shop.Orders.Api.Get(int id)  | shop orders api get int id
          "GET /a_b-c?d=1.5"           | get a b c d 1 5
          ΟΔΟΣ οδος Ärger              | οδοσ οδοσ ärger
          接続db失敗🔥x                 | 接 続 db 失 敗 🔥 x
          """)
  void textSplitsIntoWords(String text, String words) {
    assertThat(Words.of(text)).isEqualTo(words);
  }

  @ParameterizedTest
  @CsvSource({"0001.0002.0000,1.2.0", "1.00-rc.01,1.0-rc.1", "10.200,10.200", "007abc,007abc"})
  void aReleaseLosesOnlyThePaddingOfWholeNumbers(String release, String term) {
    assertThat(Terms.unpaddedRelease(release)).isEqualTo(term);
  }

  @Test
  void dataTermsArePinned() {
    List<Object> terms = new ArrayList<>();
    DataTerms.forEachTerm(
        Json.read(
            """
            {"N":"01.0","On":"True","due":"1970-01-01 00:00:01Z","@ref:a":"b","@level":"x","o":{},"z":null}
            """),
        terms::add);
    assertThat(terms)
        .map(term -> term.toString().replace('\u001e', '|'))
        .containsExactly(
            "n|t01.0",
            "n|c1",
            "n|nbff0000000000000",
            "on|tTrue",
            "on|ctrue",
            "due|t1970-01-01 00:00:01Z",
            "due|d80000000000003e8",
            "@ref:a|tb");
  }

  @Test
  void idsTooLongForADoubleStayDistinct() {
    assertThat(DataTerms.equalTo("id", "9007199254740993"))
        .doesNotContainAnyElementsOf(DataTerms.equalTo("id", "9007199254740992"));
  }

  @Test
  void numberAndDateTermsSortAsTheirValuesDo() {
    Random random = new Random(5);
    for (int round = 0; round < 5_000; round++) {
      double one = Math.scalb(random.nextGaussian(), random.nextInt(-1_000, 1_000));
      double other = Math.scalb(random.nextGaussian(), random.nextInt(-1_000, 1_000));
      assertThat(
              Integer.signum(
                  DataTerms.numberTerm("k", one).compareTo(DataTerms.numberTerm("k", other))))
          .isEqualTo(Double.compare(one, other));
      long early = random.nextLong();
      long late = random.nextLong();
      assertThat(
              Integer.signum(
                  DataTerms.dateTerm("k", early).compareTo(DataTerms.dateTerm("k", late))))
          .isEqualTo(Long.compare(early, late));
    }
  }
}
