package dev.stackroll.filter.regex;

import static java.util.stream.Collectors.joining;

import java.util.regex.Pattern;

/** Renders a pattern in the dialect of {@code java.util.regex}, which filters can also read. */
public final class JavaRegex implements TextPattern.Visitor<String> {
  public static String render(TextPattern pattern) {
    return pattern.accept(new JavaRegex());
  }

  static Pattern compile(TextPattern pattern) {
    return Pattern.compile(render(pattern), Pattern.DOTALL);
  }

  @Override
  public String literal(TextPattern.Literal literal) {
    return character(literal.codePoint());
  }

  @Override
  public String anyOf(TextPattern.AnyOf anyOf) {
    if (anyOf.equals(TextPattern.AnyOf.ANY)) {
      return ".";
    }
    return anyOf.spans().stream()
        .map(span -> character(span.first()) + "-" + character(span.last()))
        .collect(joining("", anyOf.negated() ? "[^" : "[", "]"));
  }

  @Override
  public String sequence(TextPattern.Sequence sequence) {
    return sequence.parts().stream().map(JavaRegex::render).collect(joining("", "(", ")"));
  }

  @Override
  public String choice(TextPattern.Choice choice) {
    return choice.options().stream().map(JavaRegex::render).collect(joining("|", "(", ")"));
  }

  @Override
  public String repeat(TextPattern.Repeat repeat) {
    return "(%s){%s,%s}"
        .formatted(render(repeat.inner()), repeat.min(), repeat.max() == null ? "" : repeat.max());
  }

  private static String character(int codePoint) {
    return (Character.isLetterOrDigit(codePoint) ? "" : "\\") + Character.toString(codePoint);
  }
}
