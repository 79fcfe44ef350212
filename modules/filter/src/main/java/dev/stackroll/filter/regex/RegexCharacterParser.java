package dev.stackroll.filter.regex;

import static dev.stackroll.filter.scanner.FilterScanner.error;

import dev.stackroll.filter.regex.TextPattern.AnyOf;
import dev.stackroll.filter.regex.TextPattern.Literal;
import dev.stackroll.filter.regex.TextPattern.Span;
import dev.stackroll.filter.scanner.FilterScanner;
import dev.stackroll.model.Text;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;

/** Reads the parts of a regular expression that stand for one character. */
final class RegexCharacterParser {
  // Each is in ascending order, which complement() relies on.
  private static final List<Span> DIGITS = List.of(new Span('0', '9'));
  private static final List<Span> SPACES = List.of(new Span('\t', '\r'), new Span(' ', ' '));
  private static final List<Span> WORD =
      List.of(new Span('0', '9'), new Span('A', 'Z'), new Span('_', '_'), new Span('a', 'z'));

  private RegexCharacterParser() {}

  /** Reads a plain character or an escape, as a {@link Literal} or an {@link AnyOf}. */
  static TextPattern readCharacter(FilterScanner in) {
    int start = in.position();
    if (!in.take("\\")) {
      return new Literal(in.next());
    }
    int escaped = in.nextAfterBackslash();
    return switch (escaped) {
      case 'd', 'D' -> new AnyOf(DIGITS, escaped == 'D');
      case 's', 'S' -> new AnyOf(SPACES, escaped == 'S');
      case 'w', 'W' -> new AnyOf(WORD, escaped == 'W');
      case 't' -> new Literal('\t');
      case 'n' -> new Literal('\n');
      case 'r' -> new Literal('\r');
      case 'f' -> new Literal('\f');
      case 'x' -> readHexEscape(in, 2, start);
      case 'u' -> readHexEscape(in, 4, start);
      case '1', '2', '3', '4', '5', '6', '7', '8', '9', 'k' ->
          throw error(start, "Back-references are not supported. Write the text out again");
      default -> escapedPunctuation(escaped, start);
    };
  }

  /** Reads a class such as {@code [^a-z\d]}, from its opening bracket. */
  static AnyOf readClass(FilterScanner in) {
    int start = in.position();
    in.next();
    boolean negated = in.take("^");
    List<Span> spans = new ArrayList<>();
    while (!in.take("]")) {
      if (in.atEnd()) {
        throw error(start, "This class is never closed. Add ], or write \\[ to mean the character");
      }
      spans.addAll(readClassMember(in));
    }
    if (spans.isEmpty()) {
      throw error(start, "This class is empty. List its characters, with \\] for a bracket");
    }
    return new AnyOf(List.copyOf(spans), negated);
  }

  private static List<Span> readClassMember(FilterScanner in) {
    int start = in.position();
    TextPattern first = readCharacterInClass(in);
    if (first instanceof AnyOf shorthand) {
      return shorthand.negated() ? complement(shorthand.spans()) : shorthand.spans();
    }
    int from = ((Literal) first).codePoint();
    if (in.at("-]") || !in.take("-") || in.atEnd()) {
      return List.of(new Span(from, from));
    }
    if (readCharacterInClass(in) instanceof Literal last && last.codePoint() >= from) {
      return List.of(new Span(from, last.codePoint()));
    }
    throw error(start, "A span runs from a lower character to a higher, as in a-z. Or write \\-");
  }

  private static TextPattern readCharacterInClass(FilterScanner in) {
    // Dialects disagree on what these mean inside a class.
    if (in.at("[") || in.at("&&")) {
      throw error(
          in.position(), "Classes cannot be combined. Write \\%c to mean the character", in.peek());
    }
    return readCharacter(in);
  }

  private static List<Span> complement(List<Span> ascending) {
    List<Span> gaps = new ArrayList<>();
    // No stored text holds NUL, and leaving it out keeps it from every query.
    int next = 1;
    for (Span span : ascending) {
      gaps.add(new Span(next, span.first() - 1));
      next = span.last() + 1;
    }
    gaps.add(new Span(next, Character.MAX_CODE_POINT));
    return gaps;
  }

  private static Literal readHexEscape(FilterScanner in, int digits, int start) {
    int firstDigit = in.position();
    for (int i = 0; i < digits; i++) {
      if (!HexFormat.isHexDigit(in.peek())) {
        throw error(start, "This escape needs %s hexadecimal digits", digits);
      }
      in.next();
    }
    char character = (char) HexFormat.fromHexDigits(in.textSince(firstDigit));
    if (Character.isSurrogate(character)) {
      throw error(start, "This escape is half of a character. Write the character itself");
    }
    return new Literal(Text.storable(String.valueOf(character)).charAt(0));
  }

  /** Other dialects give escaped letters a meaning, so taking them as letters would mislead. */
  private static Literal escapedPunctuation(int escaped, int start) {
    if (escaped < 128 && Character.isLetterOrDigit(escaped)) {
      throw error(
          start, "\\%c is not supported. Use \\d, \\w, \\s or a class such as [a-z]", escaped);
    }
    return new Literal(escaped);
  }
}
