package dev.stackroll.protocol.sourcemaps;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.stackroll.model.Json;
import dev.stackroll.model.Problem;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SourceMapTest {
  private static final String DIGITS =
      "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";

  @Test
  void everySegmentIsFoundAgainInAMapAndInASection() {
    var random = new Random(1);
    var mappings = new StringBuilder();
    List<int[]> segments = new ArrayList<>();
    for (int line = 0, sourceLine = 0, sourceColumn = 0; line < 20; line++, mappings.append(';')) {
      for (int column = 0, left = random.nextInt(30); left > 0; left--) {
        int[] next = {
          line, column + 2 + random.nextInt(5_000), random.nextInt(100_000), random.nextInt(200)
        };
        mappings
            .append(vlq(next[1] - column))
            .append(vlq(0))
            .append(vlq(next[2] - sourceLine))
            .append(vlq(next[3] - sourceColumn))
            .append(left > 1 ? "," : "");
        column = next[1];
        sourceLine = next[2];
        sourceColumn = next[3];
        segments.add(next);
      }
    }
    Map<String, Object> plain =
        Map.of(
            "version",
            3,
            "sources",
            List.of("webpack://shop/./src/cart.ts"),
            "mappings",
            mappings.toString());
    SourceMap map = SourceMap.parse(Json.bytes(plain));
    SourceMap indexed =
        SourceMap.parse(
            Json.bytes(
                Map.of(
                    "version",
                    3,
                    "sections",
                    List.of(Map.of("offset", Map.of("line", 5, "column", 0), "map", plain)))));

    for (int[] segment : segments) {
      var expected =
          new SourceMap.OriginalPosition("src/cart.ts", segment[2] + 1, segment[3] + 1, null, null);
      assertThat(map.find(segment[0] + 1, segment[1] + 1)).contains(expected);
      assertThat(indexed.find(segment[0] + 6, segment[1] + 2)).contains(expected);
      assertThat(map.find(segment[0] + 1, 1)).isEmpty();
    }
  }

  @Test
  void aDamagedMapIsReadOrRefused() {
    var random = new Random(2);
    int refused = 0;
    for (int round = 0; round < 2_000; round++) {
      byte[] json =
          "{\"version\":3,\"sources\":[\"a\"],\"names\":[\"n\"],\"mappings\":\"AAAA,gBAACA,C;;EACE\"}"
              .getBytes(UTF_8);
      json[random.nextInt(json.length)] = (byte) (DIGITS + ",;\"[").charAt(random.nextInt(68));
      try {
        SourceMap.parse(json).find(1, 17).ifPresent(found -> assertThat(found.line()).isPositive());
      } catch (Problem problem) {
        refused++;
      }
    }
    assertThat(refused).isBetween(1, 1_999);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          export async function pay(order) {              | pay
          const pay = async (order: Order): Promise<void> => { | pay
          private async pay<T>(order: T): Promise<T> {    | pay
          pay: function (order) {                         | pay
          app.get("/pay", (request) => {                  |
          """)
  void aLineBelongsToTheFunctionThatItIsIndentedUnder(String opening, String name) {
    String source =
        "function outer() {\n  function before() {\n  }\n  %s\n    if (late) {\n\n      fail(order);"
            .formatted(opening);
    assertThat(new SourceLines(source, 7).enclosingFunction()).isEqualTo(name);
  }

  private static String vlq(int number) {
    var digits = new StringBuilder();
    int bits = number < 0 ? -number * 2 + 1 : number * 2;
    do {
      digits.append(DIGITS.charAt(bits % 32 + (bits >= 32 ? 32 : 0)));
      bits /= 32;
    } while (bits > 0);
    return digits.toString();
  }
}
