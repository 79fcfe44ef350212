package dev.stackroll.analytics.query.parse;

import com.google.re2j.Pattern;
import dev.stackroll.filter.regex.TextPattern;
import java.util.List;
import java.util.Objects;
import java.util.stream.Collectors;

/** Writes a pattern for RE2, whose matching takes linear time whatever a user typed. */
final class Re2Patterns implements TextPattern.Visitor<String> {
  private Re2Patterns() {}

  static Pattern compile(TextPattern pattern) {
    return Pattern.compile(pattern.accept(new Re2Patterns()), Pattern.DOTALL);
  }

  @Override
  public String literal(TextPattern.Literal literal) {
    return escape(literal.codePoint());
  }

  @Override
  public String anyOf(TextPattern.AnyOf anyOf) {
    if (anyOf.spans().isEmpty()) {
      return anyOf.negated() ? "." : "[^\\x{0}-\\x{10ffff}]";
    }
    return anyOf.spans().stream()
        .map(span -> escape(span.first()) + "-" + escape(span.last()))
        .collect(Collectors.joining("", anyOf.negated() ? "[^" : "[", "]"));
  }

  @Override
  public String sequence(TextPattern.Sequence sequence) {
    return group(sequence.parts(), "");
  }

  @Override
  public String choice(TextPattern.Choice choice) {
    return group(choice.options(), "|");
  }

  @Override
  public String repeat(TextPattern.Repeat repeat) {
    String max = Objects.toString(repeat.max(), "");
    return "(?:%s){%s,%s}".formatted(repeat.inner().accept(this), repeat.min(), max);
  }

  private String group(List<TextPattern> parts, String operator) {
    return parts.stream()
        .map(part -> part.accept(this))
        .collect(Collectors.joining(operator, "(?:", ")"));
  }

  private static String escape(int codePoint) {
    return "\\x{" + Integer.toHexString(codePoint) + "}";
  }
}
