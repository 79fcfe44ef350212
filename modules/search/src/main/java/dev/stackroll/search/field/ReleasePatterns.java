package dev.stackroll.search.field;

import dev.stackroll.filter.regex.TextPattern;
import dev.stackroll.filter.regex.TextPattern.AnyOf;
import dev.stackroll.filter.regex.TextPattern.Literal;
import dev.stackroll.filter.regex.TextPattern.Repeat;
import dev.stackroll.filter.regex.TextPattern.Sequence;
import dev.stackroll.filter.regex.TextPattern.Span;
import dev.stackroll.model.Text;
import dev.stackroll.protocol.schema.EventSchema;
import dev.stackroll.search.schema.Terms;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/**
 * Says which releases a filter's text stands for. A pattern needs nothing of the store, so events,
 * stacks and analytics all use the same one, and it stays cheap because releases are few.
 */
public final class ReleasePatterns {
  private static final TextPattern PACKAGE =
      optional(new Repeat(AnyOf.ANY, 1, null), new Literal('@'));
  private static final TextPattern VERSION_MARK = optional(inAnyCase('v'));
  private static final TextPattern PADDING = new Repeat(new Literal('0'), 0, null);
  private static final TextPattern FURTHER_SEGMENTS =
      optional(anyOf(".-+@ ".chars()), new Repeat(AnyOf.ANY, 0, null));

  private ReleasePatterns() {}

  /** Matches whole leading segments: {@code 1.2} finds 1.2.3 and shop@1.2+7, and not 1.20. */
  public static TextPattern ofValue(String typed) {
    String release = Terms.unpaddedRelease(Text.truncate(typed.strip(), EventSchema.RELEASE_CHARS));
    List<TextPattern> parts = new ArrayList<>(List.of(PACKAGE));
    if (!release.isEmpty() && Character.isDigit(release.charAt(0))) {
      parts.add(VERSION_MARK);
    }
    for (String piece : Terms.BEFORE_RELEASE_NUMBER.split(release, -1)) {
      if (Terms.BEFORE_RELEASE_NUMBER.matcher(piece).lookingAt()) {
        parts.add(PADDING);
      }
      piece.codePoints().mapToObj(ReleasePatterns::inAnyCase).forEach(parts::add);
    }
    parts.add(FURTHER_SEGMENTS);
    return new Sequence(parts);
  }

  /** Lets a wildcard start where a value may, so that {@code 1.2*} finds all that 1.2 does. */
  public static TextPattern ofWildcard(TextPattern typed) {
    boolean startsWithDigit =
        typed instanceof Sequence all
            && all.parts().get(0) instanceof Literal first
            && Character.isDigit(first.codePoint());
    return new Sequence(
        startsWithDigit ? List.of(PACKAGE, VERSION_MARK, typed) : List.of(PACKAGE, typed));
  }

  private static TextPattern inAnyCase(int codePoint) {
    return anyOf(IntStream.of(codePoint, Terms.fold(codePoint), Character.toUpperCase(codePoint)));
  }

  private static TextPattern anyOf(IntStream codePoints) {
    return new AnyOf(codePoints.distinct().mapToObj(each -> new Span(each, each)).toList(), false);
  }

  private static TextPattern optional(TextPattern... parts) {
    return new Repeat(new Sequence(List.of(parts)), 0, 1);
  }
}
