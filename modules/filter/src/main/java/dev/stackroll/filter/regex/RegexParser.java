package dev.stackroll.filter.regex;

import static dev.stackroll.filter.scanner.FilterScanner.error;

import com.google.common.primitives.Ints;
import dev.stackroll.filter.scanner.FilterScanner;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Reads the regular expressions that both Lucene and RE2 can run, without backtracking. */
public final class RegexParser {
  private static final String QUANTIFIERS = "?*+{";

  private final FilterScanner in;
  private int nesting;

  private RegexParser(FilterScanner in) {
    this.in = in;
  }

  /** Reads all that is left of {@code in}: the text between the slashes. */
  public static TextPattern parse(FilterScanner in) {
    int start = in.position();
    TextPattern pattern = new RegexParser(in).readChoice();
    if (!in.atEnd()) {
      throw error(in.position(), "This group was never opened. Write \\) to mean the character");
    }
    PatternLimits.checkExpandedSize(pattern, start);
    return pattern;
  }

  private TextPattern readChoice() {
    List<TextPattern> options = new ArrayList<>();
    do {
      options.add(readSequence());
    } while (in.take("|"));
    return options.size() == 1 ? options.get(0) : new TextPattern.Choice(List.copyOf(options));
  }

  private TextPattern readSequence() {
    // The whole value must match, so anchors around an outermost option say nothing new.
    if (nesting == 0) {
      in.take("^");
    }
    List<TextPattern> parts = new ArrayList<>();
    while (!in.atEnd() && !in.atAnyOf("|)") && !takeEndAnchor()) {
      parts.add(readQuantifier(readAtom()));
    }
    return parts.size() == 1 ? parts.get(0) : new TextPattern.Sequence(List.copyOf(parts));
  }

  private boolean takeEndAnchor() {
    FilterScanner ahead = in.lookAhead();
    return nesting == 0 && ahead.take("$") && (ahead.atEnd() || ahead.at("|")) && in.take("$");
  }

  private TextPattern readAtom() {
    int start = in.position();
    if (in.atAnyOf(QUANTIFIERS)) {
      throw error(
          start,
          "%1$c has nothing to repeat. Write .* for any text, or \\%1$c to mean the character",
          in.peek());
    }
    if (in.atAnyOf("^$")) {
      throw error(
          start, "%1$c works only at an end of the pattern. Remove it, or write \\%1$c", in.peek());
    }
    if (in.take(".")) {
      return TextPattern.AnyOf.ANY;
    }
    return switch (in.peek()) {
      case '(' -> readGroup();
      case '[' -> RegexCharacterParser.readClass(in);
      default -> RegexCharacterParser.readCharacter(in);
    };
  }

  private TextPattern readGroup() {
    int start = in.position();
    PatternLimits.checkNesting(++nesting, start);
    in.next();
    if (in.at("?=") || in.at("?!") || in.at("?<=") || in.at("?<!")) {
      throw error(start, "Look-around is not supported. Join several terms with AND and NOT");
    }
    if (in.take("?") && !in.take(":")) {
      throw error(start, "Flags and named groups are not supported. Write (...) or (?:...)");
    }
    TextPattern inner = readChoice();
    if (!in.take(")")) {
      throw error(start, "This group is never closed. Add ), or write \\( to mean the character");
    }
    nesting--;
    return inner;
  }

  private TextPattern readQuantifier(TextPattern atom) {
    if (!in.atAnyOf(QUANTIFIERS)) {
      return atom;
    }
    int start = in.position();
    TextPattern repeat =
        switch (in.next()) {
          case '?' -> new TextPattern.Repeat(atom, 0, 1);
          case '*' -> new TextPattern.Repeat(atom, 0, null);
          case '+' -> new TextPattern.Repeat(atom, 1, null);
          default -> readCountedRepeat(atom, start);
        };
    // A lazy repeat matches the same whole values as a greedy one.
    in.take("?");
    PatternLimits.checkExpandedSize(repeat, start);
    return repeat;
  }

  private TextPattern readCountedRepeat(TextPattern atom, int start) {
    Integer min = readCount();
    Integer max = in.take(",") ? readCount() : min;
    if (min == null || !in.take("}") || (max != null && max < min)) {
      throw error(
          start,
          "Write a count as {2}, {2,} or {2,5}, the smaller first, or \\{ to mean the character");
    }
    return new TextPattern.Repeat(atom, min, max);
  }

  private @Nullable Integer readCount() {
    int start = in.position();
    while (in.atAnyOf("0123456789")) {
      in.next();
    }
    if (in.position() == start) {
      return null;
    }
    Integer count = Ints.tryParse(in.textSince(start));
    // A count too large for an int is refused with the other large ones, by the size limit.
    return count == null ? Integer.valueOf(Integer.MAX_VALUE) : count;
  }
}
