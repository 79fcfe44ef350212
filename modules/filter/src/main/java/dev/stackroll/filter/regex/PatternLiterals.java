package dev.stackroll.filter.regex;

import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;

/** Changes the literal text in a pattern, and leaves its operators and classes as they are. */
public final class PatternLiterals {
  private PatternLiterals() {}

  public static TextPattern respelled(TextPattern pattern, UnaryOperator<String> respell) {
    if (pattern instanceof TextPattern.Choice choice) {
      return new TextPattern.Choice(
          choice.options().stream().map(option -> respelled(option, respell)).toList());
    } else if (pattern instanceof TextPattern.Repeat repeat) {
      return new TextPattern.Repeat(respelled(repeat.inner(), respell), repeat.min(), repeat.max());
    } else if (pattern instanceof TextPattern.AnyOf) {
      return pattern;
    }
    List<TextPattern> typed =
        pattern instanceof TextPattern.Sequence sequence ? sequence.parts() : List.of(pattern);
    List<TextPattern> parts = respelledParts(typed, respell);
    return parts.size() == 1 ? parts.get(0) : new TextPattern.Sequence(parts);
  }

  /** A letter and its accent may be two literals, so each run of literals is respelled whole. */
  private static List<TextPattern> respelledParts(
      List<TextPattern> typed, UnaryOperator<String> respell) {
    List<TextPattern> parts = new ArrayList<>();
    var run = new StringBuilder();
    for (TextPattern part : typed) {
      if (part instanceof TextPattern.Literal literal) {
        run.appendCodePoint(literal.codePoint());
      } else {
        parts.addAll(literals(respell.apply(run.toString())));
        run.setLength(0);
        parts.add(respelled(part, respell));
      }
    }
    parts.addAll(literals(respell.apply(run.toString())));
    return List.copyOf(parts);
  }

  private static List<TextPattern> literals(String text) {
    return text.codePoints().<TextPattern>mapToObj(TextPattern.Literal::new).toList();
  }
}
