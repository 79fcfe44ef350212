package dev.stackroll.filter;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.stackroll.filter.regex.JavaRegex;
import dev.stackroll.filter.regex.TextPattern;
import dev.stackroll.model.Problem;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class FilterPropertiesTest {
  private static final String CHARACTERS = "abANDORT019 \t:\"\\()[]{}<>=*?/+-!&|.,^$@~é😀";

  /** How tightly printed text binds: it needs parentheses inside anything as tight or tighter. */
  private enum Binding {
    OR,
    AND,
    CLAUSE
  }

  private record Printed(Filter tree, String text, Binding binding) {}

  private record PrintedMatch(Match match, String text) {}

  private final Seeded random = new Seeded(20260315);

  @Test
  void aPrintedTreeParsesBackToItself() {
    for (int i = 0; i < 5_000; i++) {
      Printed printed = filter(4);
      assertThat(Outline.of(printed.text()))
          .as(printed.text())
          .isEqualTo(Outline.of(printed.tree()));
    }
  }

  @Test
  void damagedTextGivesATreeOrAProblemInsideTheText() {
    List<String> samples = Stream.generate(() -> filter(1).text()).limit(300).toList();
    int refused = 0;
    for (int i = 0; i < 40_000; i++) {
      String text = random.mutant(samples, CHARACTERS + "\0\uD800");
      try {
        assertThat(Outline.of(text)).doesNotContain("\0");
      } catch (Problem problem) {
        refused++;
        assertThat(problem.code()).isEqualTo(Problem.Code.INVALID_FILTER);
        assertThat(problem.position()).as(text).isBetween(0, text.length());
      }
    }
    assertThat(refused).isBetween(4_000, 36_000);
  }

  private Printed filter(int depth) {
    return switch (depth == 0 ? 0 : random.below(4)) {
      case 0 -> term();
      case 1 -> negation(filter(depth - 1));
      case 2 -> junction(Binding.AND, random.oneOf(" ", " AND ", " && ", "&&", "\n"), depth);
      default -> junction(Binding.OR, random.oneOf(" OR ", " || "), depth);
    };
  }

  private Printed negation(Printed inner) {
    String text = random.oneOf("NOT ", "!", "-") + operand(inner, Binding.AND);
    return new Printed(new Filter.Not(inner.tree()), text, Binding.CLAUSE);
  }

  private Printed junction(Binding binding, String operator, int depth) {
    List<Printed> parts =
        Stream.generate(() -> filter(depth - 1)).limit(2L + random.below(2)).toList();
    List<Filter> trees = parts.stream().map(Printed::tree).toList();
    return new Printed(
        binding == Binding.AND ? new Filter.And(trees) : new Filter.Or(trees),
        parts.stream().map(part -> operand(part, binding)).collect(joining(operator)),
        binding);
  }

  private String operand(Printed part, Binding parent) {
    boolean bare = part.binding().compareTo(parent) > 0 && random.below(5) > 0;
    return bare ? part.text() : "(" + part.text() + ")";
  }

  private Printed term() {
    PrintedMatch printed = match();
    boolean needsField =
        printed.match() instanceof Match.Range || printed.match() instanceof Match.Exists;
    String field = needsField || random.coin() ? "f" + word() : null;
    String text = field == null ? printed.text() : escaped(field) + ":" + printed.text();
    return new Printed(new Filter.Term(field, 0, printed.match(), 0), text, Binding.CLAUSE);
  }

  private PrintedMatch match() {
    String word = word();
    Match.Bound lower = new Match.Bound(word, random.coin(), 0);
    Match.Bound upper = new Match.Bound(word(), random.coin(), 0);
    return switch (random.below(7)) {
      case 0 -> new PrintedMatch(new Match.Value(word, false), escaped(word));
      case 1 -> new PrintedMatch(new Match.Value(word, true), quoted(word));
      case 2 -> new PrintedMatch(new Match.Exists(), "*");
      case 3 ->
          new PrintedMatch(
              new Match.Range(lower, null), (lower.included() ? ">=" : ">") + bound(lower));
      case 4 ->
          new PrintedMatch(
              new Match.Range(null, upper), (upper.included() ? "<=" : "<") + bound(upper));
      case 5 ->
          new PrintedMatch(
              new Match.Range(lower, upper),
              (lower.included() ? "[" : "{")
                  + bound(lower)
                  + random.oneOf(" TO ", "..")
                  + bound(upper)
                  + (upper.included() ? "]" : "}"));
      default -> regex("r" + word);
    };
  }

  private static PrintedMatch regex(String word) {
    var letters = word.codePoints().<TextPattern>mapToObj(TextPattern.Literal::new).toList();
    var digits = new TextPattern.AnyOf(List.of(new TextPattern.Span('0', '9')), false);
    var pattern =
        new TextPattern.Choice(
            List.of(new TextPattern.Sequence(letters), new TextPattern.Repeat(digits, 1, 3)));
    String typed = "/" + JavaRegex.render(pattern) + "/";
    return new PrintedMatch(new Match.Regex(pattern, typed), typed);
  }

  private String word() {
    return random.text(CHARACTERS, 1, 5);
  }

  private String bound(Match.Bound bound) {
    return random.coin() ? quoted(bound.text()) : escaped(bound.text());
  }

  private static String escaped(String text) {
    return text.replaceAll("[^a-z0-9]", "\\\\$0");
  }

  private static String quoted(String text) {
    return '"' + text.replaceAll("[\"\\\\]", "\\\\$0") + '"';
  }
}
