package dev.stackroll.filter;

import static dev.stackroll.filter.scanner.FilterScanner.error;

import dev.stackroll.filter.regex.PatternLimits;
import dev.stackroll.filter.regex.RegexParser;
import dev.stackroll.filter.regex.TextPattern;
import dev.stackroll.filter.regex.TextPattern.AnyOf;
import dev.stackroll.filter.scanner.FilterScanner;
import dev.stackroll.model.Problem;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalInt;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads the part of a term that follows its field: a value, a pattern or a range. */
final class MatchParser {
  private static final String STAR = "*";
  private static final TextPattern ANY_TEXT = new TextPattern.Repeat(AnyOf.ANY, 0, null);

  /** This finds text that ends where a value begins: after an operator or {@code field:}. */
  private static final Pattern BEFORE_A_VALUE =
      Pattern.compile("\\s((AND|OR|NOT|&&|\\|\\|)\\s++|[-+!(]*+[\\w.-]++:)\\(*+\\z");

  private MatchParser() {}

  static Match read(FilterScanner in) {
    Match match =
        switch (in.peek()) {
          case '"' -> new Match.Value(in.readQuoted(), true);
          case '[', '{' -> readBracketedRange(in);
          case '<', '>' -> readComparison(in);
          case '/' -> readRegexOrWord(in);
          default -> readWord(in);
        };
    if (!in.atWordEnd()) {
      throw error(in.position(), "The value ends before this. Add a space, or remove the rest");
    }
    return match;
  }

  private static Match readWord(FilterScanner in) {
    int start = in.position();
    String raw = in.readRawWord();
    if (raw.equals(STAR)) {
      return new Match.Exists();
    }
    List<TextPattern> parts = wildcardParts(raw);
    if (parts.stream().allMatch(TextPattern.Literal.class::isInstance)) {
      return new Match.Value(FilterScanner.unescape(raw), false);
    }
    PatternLimits.checkLength(raw.length(), start);
    return new Match.Wildcard(new TextPattern.Sequence(List.copyOf(parts)));
  }

  private static List<TextPattern> wildcardParts(String raw) {
    List<TextPattern> parts = new ArrayList<>();
    FilterScanner word = new FilterScanner(raw, 0);
    while (!word.atEnd()) {
      int character = word.next();
      parts.add(
          switch (character) {
            case '*' -> ANY_TEXT;
            case '?' -> AnyOf.ANY;
            case '\\' -> new TextPattern.Literal(word.next());
            default -> new TextPattern.Literal(character);
          });
    }
    return parts;
  }

  private static Match readRegexOrWord(FilterScanner in) {
    OptionalInt closing = findClosingSlash(in.lookAhead());
    if (closing.isEmpty()) {
      return readWord(in);
    }
    int start = in.position();
    in.next();
    PatternLimits.checkLength(closing.getAsInt() - in.position(), in.position());
    TextPattern pattern = RegexParser.parse(in.upTo(closing.getAsInt()));
    in.moveTo(closing.getAsInt() + 1);
    return new Match.Regex(pattern, in.textSince(start));
  }

  /** Paths also start with a slash, so only a next slash that ends the value makes a regex. */
  private static OptionalInt findClosingSlash(FilterScanner ahead) {
    ahead.next();
    int start = ahead.position();
    while (!ahead.atEnd() && !ahead.at("/")) {
      if (ahead.next() == '\\' && !ahead.atEnd()) {
        ahead.next();
      }
    }
    int slash = ahead.position();
    // In "path:/login OR path:/" the second slash is the home page, and closes nothing.
    boolean startsAnotherValue = BEFORE_A_VALUE.matcher(ahead.textSince(start)).find();
    return ahead.take("/") && ahead.atWordEnd() && !startsAnotherValue
        ? OptionalInt.of(slash)
        : OptionalInt.empty();
  }

  private static Match readComparison(FilterScanner in) {
    boolean isLower = in.next() == '>';
    boolean included = in.take("=");
    int start = in.position();
    if (in.atWordEnd()) {
      throw error(start, "This comparison has no value. Write one straight after it, as in >=5");
    }
    String text = in.at("\"") ? in.readQuoted() : unescapeUnlessOpen(in.readRawWord());
    Match.Bound bound = bound(text, included, start);
    return isLower ? new Match.Range(bound, null) : new Match.Range(null, bound);
  }

  private static Match readBracketedRange(FilterScanner in) {
    int start = in.position();
    boolean lowerIncluded = in.next() == '[';
    in.skipSpace();
    int lowerPosition = in.position();
    String lower = readBoundText(in);
    in.skipSpace();
    if (!takeSeparator(in)) {
      throw badRange(in.position(), "TO is missing");
    }
    in.skipSpace();
    int upperPosition = in.position();
    String upper = readBoundText(in);
    in.skipSpace();
    if (!in.atAnyOf("]}")) {
      throw badRange(in.atEnd() ? start : in.position(), "The range is not closed by ] or }");
    }
    boolean upperIncluded = in.next() == ']';
    return new Match.Range(
        bound(lower, lowerIncluded, lowerPosition), bound(upper, upperIncluded, upperPosition));
  }

  private static boolean takeSeparator(FilterScanner in) {
    if (in.take("..")) {
      return true;
    }
    int start = in.position();
    if ((in.take("TO") || in.take("to")) && (in.atEnd() || in.atSpace() || in.atAnyOf("]}"))) {
      return true;
    }
    in.moveTo(start);
    return false;
  }

  /** Gives null for an open end. */
  private static @Nullable String readBoundText(FilterScanner in) {
    if (in.at("\"")) {
      return in.readQuoted();
    }
    String raw = in.readRawUntil(() -> in.atSpace() || in.atAnyOf("]})") || in.at(".."));
    if (raw.isEmpty()) {
      throw badRange(in.position(), "A bound is missing");
    }
    return unescapeUnlessOpen(raw);
  }

  private static @Nullable String unescapeUnlessOpen(String raw) {
    return raw.equals(STAR) ? null : FilterScanner.unescape(raw);
  }

  private static Match.@Nullable Bound bound(
      @Nullable String text, boolean included, int position) {
    return text == null ? null : new Match.Bound(text, included, position);
  }

  private static Problem badRange(int position, String cause) {
    return error(
        position,
        "%s. Write [a TO b], with * for an open end and quotes around a bound with spaces",
        cause);
  }
}
