package dev.stackroll.filter;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeFalse;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.stackroll.model.Problem;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class FilterParserTest {
  @ParameterizedTest
  @CsvSource(
      delimiterString = "=>",
      textBlock =
          """
          ' '                        => and()
          *                          => and()
          *:*                        => and()
          @!                         => and()
          a b                        => and(<any>=a, <any>=b)
          a OR b AND NOT c d         => or(<any>=a, and(<any>=b, not(<any>=c), <any>=d))
          (a || b) && !c             => and(or(<any>=a, <any>=b), not(<any>=c))
          x:1||y:2&&z:3              => or(x=1, and(y=2, z=3))
          +x:1 -y:2 OR -z:3          => or(and(x=1, not(y=2)), not(z=3))
          NOT(a)OR"b"                => or(not(<any>=a), <any>="b")
          NOT NOT a                  => not(not(<any>=a))
          a and not b                => and(<any>=a, <any>=and, <any>=not, <any>=b)
          ANDROID ORDER NOTE:1       => and(<any>=ANDROID, <any>=ORDER, NOTE=1)
          state:OR                   => state=OR
          f:(a OR (b -c))            => or(f=a, and(f=b, not(f=c)))
          f:(-5 OR -1.5 OR -5x)      => or(f=-5, f=-1.5, not(f=5x))
          f:(>1 AND <=5)             => and(f > 1, f <= 5)
          ip:(::1 OR 2001:db8::1)    => or(ip=::1, ip=2001:db8::1)
          _exists_:f _missing_:g h:* => and(f exists, not(g exists), h exists)
          _exists_:(f OR g)          => or(f exists, g exists)
          """)
  void operatorsGroupAsDocumented(String filter, String outline) {
    assertThat(Outline.of(filter)).isEqualTo(outline);
  }

  @ParameterizedTest
  @CsvSource(
      delimiterString = "=>",
      textBlock =
          """
          value:-5                        => value=-5
          ip:2001:db8::1                  => ip=2001:db8::1
          data.some-date:1                => data.some-date=1
          tags.my\\ key:x                 => tags.my key=x
          m:"a \\"b\\" (c) OR *"          => m="a "b" (c) OR *"
          m:""                            => m=""
          m:a\\*\\:\\\\                   => m=a*:\\
          m:a~2^3                         => m=a~2^3
          \\AND \\-a                      => and(<any>=AND, <any>=-a)
          m:a?\\?*                        => m like (a.\\?(.){0,})
          path:/user.aspx                 => path=/user.aspx
          path:/api/v2/x                  => path=/api/v2/x
          path:/users/{id}                => path=/users/{id}
          /a:b                            => <any>=/a:b
          path:/login OR path:/           => or(path=/login, path=/)
          path:(/login OR /)              => or(path=/login, path=/)
          path:/a -path:/b/               => and(path=/a, not(path matches b))
          (m:/a (b|c)\\//)                => m matches (a\\ (b|c)\\/)
          v:>-5 v:>=1 v:<2 v:<="a b"      => and(v > -5, v >= 1, v < 2, v <= a b)
          v:[a TO b} v:{ "a ]" to "*" ]   => and(v >= a < b, v > a ] <= *)
          v:[1..10] v:[-1.5 .. 2.5]       => and(v >= 1 <= 10, v >= -1.5 <= 2.5)
          v:[* TO 5] v:{5 TO *}           => and(v <= 5, v > 5)
          date:>2026-03-15T10:00:00+02:00 => date > 2026-03-15T10:00:00+02:00
          date:[now-1d/d TO now]          => date >= now-1d/d <= now
          date:>2026-03-15||+1d||a        => or(date > 2026-03-15||+1d, <any>=a)
          """)
  void valuesAreReadAsUsersTypeThem(String filter, String outline) {
    assertThat(Outline.of(filter)).isEqualTo(outline);
  }

  @ParameterizedTest
  @CsvSource(
      delimiterString = "=>",
      textBlock =
          """
          a "b c        => 2  => never closed
          a"b           => 1  => inside a word
          "a"b          => 3  => Add a space
          a (b          => 2  => never closed
          a (           => 2  => never closed
          a) b          => 1  => never opened
          m:run()       => 5  => in quotes
          a AND         => 2  => AND has nothing after it
          a OR AND b    => 2  => OR has nothing after it
          (a ||) b      => 3  => || has nothing after it
          a NOT         => 2  => NOT has nothing after it
          OR a          => 0  => nothing before it
          a - b         => 2  => straight before a term
          level:        => 6  => has no value
          level: error  => 6  => has no value
          @!level:      => 8  => has no value
          :a            => 0  => no field
          v:>           => 3  => comparison has no value
          >5            => 0  => needs a field
          v:[1 TO 5     => 2  => not closed
          v:[1 TO 5 6]  => 10 => not closed
          v:[1 5]       => 5  => TO is missing
          v:[1 TO ]     => 8  => bound is missing
          v:1 TO 5]     => 8  => no partner
          v:a[1         => 3  => no partner
          a\\           => 1  => backslash
          _exists_:a*   => 9  => takes a field
          m:/(a)\\1/    => 6  => Back-references
          m:/a(?=b)/    => 4  => Look-around
          m:/(?<!a)b/   => 3  => Look-around
          m:/(?i)a/     => 3  => Flags
          m:/a^b/       => 4  => only at an end
          m:/(a$)b/     => 5  => only at an end
          m:/*a/        => 3  => nothing to repeat
          m:/a*+/       => 5  => nothing to repeat
          m:/a{3,2}/    => 4  => the smaller first
          m:/(a/        => 3  => never closed
          m:/a)/        => 4  => never opened
          m:/[a/        => 3  => never closed
          m:/[]/        => 3  => empty
          m:/[z-a]/     => 4  => lower character
          m:/[a&&b]/    => 5  => cannot be combined
          m:/\\bword/   => 3  => not supported
          m:/\\x4/      => 3  => 2 hexadecimal digits
          """)
  void anErrorPointsAtItsCause(String filter, int position, String message) {
    assertRefused(filter, position, message);
  }

  @Test
  void positionsCountFromTheStartOfTheTextAsTyped() {
    var range = new Match.Range(new Match.Bound("1", true, 7), new Match.Bound("5", false, 12));
    assertThat(FilterParser.parse("@!val:[1 TO 5} _exists_:f g:(x)", FilterLimits.DEFAULT))
        .isEqualTo(
            new Filter.And(
                List.of(
                    new Filter.Term("val", 2, range, 6),
                    new Filter.Term("f", 24, new Match.Exists(), 15),
                    new Filter.Term("g", 26, new Match.Value("x", false), 29))));
  }

  @Test
  void textThatNoStoreTakesIsMended() {
    assertThat(Outline.of("a\0:\"\uD800\" m:/\\x00/"))
        .isEqualTo("and(a\uFFFD=\"\uFFFD\", m matches \\\uFFFD)");
  }

  @Test
  void aFilterMayReachEachLimit() {
    assertThat(Outline.of("a".repeat(8192))).endsWith("a".repeat(8192));
    assertThat(Outline.of("(".repeat(32) + "a" + ")".repeat(32))).isEqualTo("<any>=a");
    assertThat(Outline.of("!".repeat(32) + "a")).startsWith("not(".repeat(32));
    assertThat(Outline.of("-(a) ".repeat(1024))).startsWith("and(not(");
    assertThat(Outline.of("/a{1000}/")).endsWith("{1000,1000}");
  }

  @Test
  void passingALimitNamesIt() {
    assertRefused("a".repeat(8193), 8192, "limit of 8192 characters");
    assertRefused("(".repeat(8000), 32, "limit of 32 levels");
    assertRefused("!".repeat(8000) + "a", 32, "limit of 32 levels");
    assertRefused("NOT ".repeat(2000) + "a", 128, "limit of 32 levels");
    assertRefused("a ".repeat(1025), 2048, "limit of 1024 terms");
    assertRefused("f:(" + "a ".repeat(1025) + ")", 0, "limit of 1024 terms");
    assertRefused("/" + "a".repeat(1001) + "/", 1, "limit of 1000 characters");
    assertRefused("a*".repeat(501), 0, "limit of 1000 characters");
    assertRefused("/" + "(".repeat(900) + "/", 17, "limit of 16 groups");
    assertRefused("/(a{40}){40}/", 8, "expand past the limit of 1000");
    assertRefused("/((){40}){40}/", 9, "expand past the limit of 1000");
    assertRefused("/a{600}b{600}/", 1, "expand past the limit of 1000");
    assertRefused("/a{99999999999999999999,}/", 2, "expand past the limit of 1000");
  }

  @Test
  void theDeepestAllowedFilterParses() {
    int depth = FilterLimits.DEEPEST_ALLOWED;
    String filter = "(".repeat(depth) + "a" + ")".repeat(depth);
    assertThat(Outline.of(FilterParser.parse(filter, new FilterLimits(8192, depth, 1))))
        .isEqualTo("<any>=a");
  }

  @Test
  void everyFilterOfThePublicSamplesParses() throws IOException {
    String samples = System.getProperty("stackroll.samples", "");
    assumeFalse(samples.isBlank());
    JsonNode cases =
        new ObjectMapper()
            .readTree(Path.of(samples, "exceptionless", "expected.json").toFile())
            .get("search_filters");
    assertThat(cases.findValuesAsText("filter"))
        .isNotEmpty()
        .allSatisfy(filter -> assertThat(Outline.of(filter)).doesNotContain("and()", " matches "));
  }

  private static void assertRefused(String filter, int position, String message) {
    assertThatThrownBy(() -> Outline.of(filter))
        .hasMessageContaining(message)
        .isInstanceOfSatisfying(
            Problem.class,
            problem -> {
              assertThat(problem.code()).isEqualTo(Problem.Code.INVALID_FILTER);
              assertThat(problem.position()).isEqualTo(position);
            });
  }
}
