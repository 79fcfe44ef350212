package dev.stackroll.filter;

import static dev.stackroll.filter.FilterScanner.error;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.function.BooleanSupplier;
import java.util.regex.Pattern;

/** Where a filter's words and phrases end, and what their escapes stand for. */
final class Words {
  private static final Pattern DATE = Pattern.compile("\\d{4}[-+:.\\dTZtz]*");

  private Words() {}

  static boolean atBoundary(FilterScanner in) {
    return in.atEnd() || in.atSpace() || in.atAnyOf("()") || in.at("&&") || in.at("||");
  }

  /** Reads one unquoted word as typed, escapes and all. */
  static String raw(FilterScanner in) {
    int start = in.position();
    return raw(in, () -> atBoundary(in) && !atDateMath(in, start));
  }

  /** The same, up to the first unescaped place where {@code ends} holds. */
  static String raw(FilterScanner in, BooleanSupplier ends) {
    int start = in.position();
    // Brackets that pair up, as in /users/{id}, are text. A stray one is a mistyped range.
    Deque<Integer> openBrackets = new ArrayDeque<>();
    while (!in.atEnd() && !ends.getAsBoolean()) {
      int position = in.position();
      switch (in.next()) {
        case '\\' -> escaped(in);
        case '"' ->
            throw error(position, "A quote is inside a word. Quote the whole value, or write \\\"");
        case '[', '{' -> openBrackets.push(position);
        case ']', '}' -> {
          if (openBrackets.poll() == null) {
            throw strayBracket(position);
          }
        }
        default -> {}
      }
    }
    if (!openBrackets.isEmpty()) {
      throw strayBracket(openBrackets.pop());
    }
    return in.since(start);
  }

  /** Reads a phrase from its opening quote, and gives the text that it stands for. */
  static String quoted(FilterScanner in) {
    int start = in.position();
    in.next();
    StringBuilder text = new StringBuilder();
    while (!in.take("\"")) {
      if (in.atEnd()) {
        throw error(start, "This quote is never closed. Add \" after the phrase");
      }
      text.appendCodePoint(in.take("\\") ? escaped(in) : in.next());
    }
    return text.toString();
  }

  static String unescape(String raw) {
    FilterScanner in = new FilterScanner(raw, 0);
    StringBuilder text = new StringBuilder();
    while (!in.atEnd()) {
      text.appendCodePoint(in.take("\\") ? escaped(in) : in.next());
    }
    return text.toString();
  }

  /** Reads the character after a backslash. */
  static int escaped(FilterScanner in) {
    if (in.atEnd()) {
      throw error(in.position() - 1, "Nothing follows this backslash. Write \\\\ to mean one");
    }
    return in.next();
  }

  /** In {@code 2026-03-15||+1d} the bars belong to the date, and do not mean OR. */
  private static boolean atDateMath(FilterScanner in, int wordStart) {
    return (in.at("||+") || in.at("||-") || in.at("||/"))
        && DATE.matcher(in.since(wordStart)).matches();
  }

  private static RuntimeException strayBracket(int position) {
    return error(
        position,
        "This bracket has no partner. Write a range as field:[a TO b], or put the text in quotes");
  }
}
