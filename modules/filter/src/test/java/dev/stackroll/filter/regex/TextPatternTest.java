package dev.stackroll.filter.regex;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.stackroll.filter.Filter;
import dev.stackroll.filter.FilterLimits;
import dev.stackroll.filter.FilterParser;
import dev.stackroll.filter.Match;
import dev.stackroll.filter.Seeded;
import dev.stackroll.filter.scanner.FilterScanner;
import dev.stackroll.model.Problem;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Each tree must accept the values that {@code java.util.regex} accepts for the text as typed. */
class TextPatternTest {
  private static final String VALUE_CHARACTERS = "aaabb1_-. \n/]😀";

  private final Seeded random = new Seeded(7);
  private int matches;

  @Test
  void aRegexMatchesWhatJavaMatches() {
    for (int i = 0; i < 3_000; i++) {
      String regex = random.oneOf("", "^") + choice(2) + random.oneOf("", "$");
      assertSameValues(regex, parseRegex(regex));
    }
    assertThat(matches).isGreaterThan(5_000);
  }

  @Test
  void aDamagedRegexIsRefusedOrStillMeansWhatItDoesInJava() {
    List<String> samples = Stream.generate(() -> choice(1)).limit(200).toList();
    int accepted = 0;
    for (int i = 0; i < 20_000; i++) {
      String regex = random.mutant(samples, "ab1\\()[]{}|?*+^$-,.&:");
      try {
        assertSameValues(regex, RegexParser.parse(new FilterScanner(regex, 0)));
        accepted++;
      } catch (Problem problem) {
        assertThat(problem.position()).as(regex).isBetween(0, regex.length());
      }
    }
    assertThat(accepted).isBetween(2_000, 18_000);
  }

  @Test
  void aWildcardMatchesWhatItsRegexMatches() {
    for (int i = 0; i < 1_000; i++) {
      String text = random.text("ab.😀*?", 1, 3) + random.oneOf("*", "?") + random.text("ab", 0, 1);
      var wildcard = (Match.Wildcard) parse(text);
      assertSameValues(
          text.replace(".", "\\.").replace("?", ".").replace("*", ".*"), wildcard.pattern());
    }
    assertThat(matches).isGreaterThan(1_000);
  }

  private void assertSameValues(String javaRegex, TextPattern parsed) {
    Pattern oracle = Pattern.compile(javaRegex, Pattern.DOTALL);
    Pattern actual = JavaRegex.compile(parsed);
    List<String> values =
        Stream.generate(() -> random.text(VALUE_CHARACTERS, 0, 4)).limit(40).toList();
    List<String> expected = values.stream().filter(oracle.asMatchPredicate()).toList();
    assertThat(values.stream().filter(actual.asMatchPredicate()).toList())
        .as("%s", javaRegex)
        .isEqualTo(expected);
    matches += expected.size();
  }

  private static TextPattern parseRegex(String regex) {
    return ((Match.Regex) parse("/" + regex + "/")).pattern();
  }

  private static Match parse(String value) {
    return ((Filter.Term) FilterParser.parse("f:" + value, FilterLimits.DEFAULT)).match();
  }

  private String choice(int depth) {
    return Stream.generate(() -> sequence(depth)).limit(1L + random.below(2)).collect(joining("|"));
  }

  private String sequence(int depth) {
    return Stream.generate(() -> atom(depth) + quantifier())
        .limit(random.below(4))
        .collect(joining());
  }

  private String atom(int depth) {
    return switch (random.below(depth == 0 ? 3 : 4)) {
      case 0 -> random.oneOf("a", "b", "1", " ", "-", "😀", ".", "\\.", "\\/", "\\n", "\\x61");
      case 1 -> random.oneOf("\\d", "\\D", "\\w", "\\W", "\\s", "\\S", "\\u0062");
      case 2 -> random.oneOf("[", "[^") + member() + member() + random.oneOf("]", "-]");
      default -> random.oneOf("(", "(?:") + choice(depth - 1) + ")";
    };
  }

  private String member() {
    return random.oneOf("a", "a-b", "0-9", ".", "\\]", "\\-", "😀", "\\d", "\\D", "\\W", "\\S");
  }

  private String quantifier() {
    return random.coin()
        ? ""
        : random.oneOf("?", "*", "+", "{2}", "{0}", "{1,}", "{0,2}") + random.oneOf("", "?");
  }
}
