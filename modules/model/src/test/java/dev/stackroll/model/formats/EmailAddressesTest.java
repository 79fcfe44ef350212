package dev.stackroll.model.formats;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class EmailAddressesTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          Card declined for jane@corp.example           | Card declined for [email]
          Declined for jane@corp.example.               | Declined for [email].
          <Jane.Doe+shop@mail.corp.co.uk>, b@c.de       | <[email]>, [email]
          No user 'o'brien@corp.example' here           | No user '[email]' here
          zoë@müller.example                            | [email]
          GET /reset?to=jane%40corp.example&x=1         | GET /reset?to=[email]&x=1
          Declined for jane.#@#.example                 | Declined for [email]
          12345@163.com                                 | [email]
          卡被拒绝jane@corp.example了                    | 卡被拒绝[email]了
          """)
  void anAddressIsMasked(String text, String masked) {
    assertThat(EmailAddresses.mask(text)).isEqualTo(masked);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "Cannot find @shop/cart",
        "lodash@4.17.21/lodash.js",
        "shop@2.0.0-rc.final",
        "logo@2x.png",
        "git@github.com: Permission denied",
        "getty@tty1.service failed",
        "pay@cart.min.js:10:3",
        "java.lang.Object@1b6d3586",
        "UserController@show",
        "postgres://shop:[Filtered]@db.example/shop"
      })
  void otherTextWithAnAtSignStaysWhole(String text) {
    assertThat(EmailAddresses.mask(text)).isEqualTo(text);
  }

  @Test
  void noPartOfAnAddressSurvivesOnceItsAtSignIsInTheCut() {
    var random = new Random(13);
    for (int round = 0; round < 500; round++) {
      String name = "qq" + Long.toString(random.nextLong(1L << 40), 36);
      String address = name + "@qq" + Long.toString(random.nextLong(1L << 40), 36) + ".example";
      String cut = address.substring(0, random.nextInt(name.length() + 1, address.length() + 1));

      assertThat(EmailAddresses.mask("For (" + address + ") at 9")).isEqualTo("For ([email]) at 9");
      assertThat(EmailAddresses.maskInTruncated("For " + cut)).isEqualTo("For [email]");
    }
  }
}
