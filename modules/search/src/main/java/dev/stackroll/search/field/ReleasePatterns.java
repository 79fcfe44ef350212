package dev.stackroll.search.field;

import dev.stackroll.filter.regex.TextPattern;
import dev.stackroll.filter.regex.TextPattern.AnyOf;
import dev.stackroll.filter.regex.TextPattern.Choice;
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
import java.util.stream.Stream;

/**
 * Says which releases a filter's text stands for. A pattern needs nothing of the store, so events,
 * stacks and analytics all use the same one, and it stays cheap because releases are few.
 */
final class ReleasePatterns {
  private static final TextPattern PACKAGE =
      optional(new Repeat(AnyOf.ANY, 1, null), new Literal('@'));
  private static final TextPattern VERSION_MARK = optional(inAnyCase('v'));
  private static final TextPattern PADDING = new Repeat(new Literal('0'), 0, null);
  private static final TextPattern ANY_TEXT = new Repeat(AnyOf.ANY, 0, null);
  private static final TextPattern FURTHER_SEGMENTS = optional(anyOf(".-+@ ".chars()), ANY_TEXT);

  private ReleasePatterns() {}

  /** Matches whole leading segments: {@code 1.2} finds 1.2.3 and shop@1.2+7, and not 1.20. */
  static TextPattern ofValues(List<String> typed) {
    Stream<TextPattern> starts =
        typed.stream()
            .flatMap(each -> Stream.of(each, Text.composed(each), Text.decomposed(each)))
            .distinct()
            .map(ReleasePatterns::inAnyCaseAndPadding);
    return new Sequence(List.of(PACKAGE, new Choice(starts.toList()), FURTHER_SEGMENTS));
  }

  /** Lets a prefix start where a value may, so that {@code 1.2*} finds all that 1.2 does. */
  static TextPattern ofPrefixes(List<String> typed) {
    Stream<TextPattern> starts =
        typed.stream()
            .map(
                each ->
                    withVersionMark(
                        each, each.codePoints().<TextPattern>mapToObj(Literal::new).toList()));
    return new Sequence(List.of(PACKAGE, new Choice(starts.toList()), ANY_TEXT));
  }

  static TextPattern ofWildcard(TextPattern typed) {
    String start =
        typed instanceof Sequence all && all.parts().get(0) instanceof Literal first
            ? Character.toString(first.codePoint())
            : "";
    return new Sequence(List.of(PACKAGE, withVersionMark(start, List.of(typed))));
  }

  private static TextPattern inAnyCaseAndPadding(String typed) {
    String release = Terms.unpaddedRelease(Text.truncate(typed.strip(), EventSchema.RELEASE_CHARS));
    List<TextPattern> parts = new ArrayList<>();
    for (String piece : Terms.BEFORE_RELEASE_NUMBER.split(release, -1)) {
      if (Terms.BEFORE_RELEASE_NUMBER.matcher(piece).lookingAt()) {
        parts.add(PADDING);
      }
      piece.codePoints().mapToObj(ReleasePatterns::inAnyCase).forEach(parts::add);
    }
    return withVersionMark(release, parts);
  }

  /** Allows a "v" in front of the parts if the text that they stand for starts with a digit. */
  private static TextPattern withVersionMark(String text, List<TextPattern> parts) {
    var unmarked = new Sequence(parts);
    return !text.isEmpty() && Character.isDigit(text.charAt(0))
        ? new Sequence(List.of(VERSION_MARK, unmarked))
        : unmarked;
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
