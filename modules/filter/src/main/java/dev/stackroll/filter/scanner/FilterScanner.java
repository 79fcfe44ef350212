package dev.stackroll.filter.scanner;

import com.google.common.base.CharMatcher;
import com.google.errorprone.annotations.FormatMethod;
import dev.stackroll.model.Problem;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.function.BooleanSupplier;
import java.util.regex.Pattern;

/** Reads a filter's text from a position: characters, words, quoted phrases and their escapes. */
public final class FilterScanner {
  private static final int END_OF_TEXT = -1;
  private static final Pattern DATE = Pattern.compile("\\d{4}[-+:.\\dTZtz]*");

  private final String text;
  private int position;

  public FilterScanner(String text, int position) {
    this.text = text;
    this.position = position;
  }

  @FormatMethod
  public static Problem error(int position, String message, Object... values) {
    return Problem.at(Problem.Code.INVALID_FILTER, position, message.formatted(values));
  }

  public static String unescape(String rawWord) {
    var in = new FilterScanner(rawWord, 0);
    var word = new StringBuilder();
    while (!in.atEnd()) {
      word.appendCodePoint(in.take("\\") ? in.nextAfterBackslash() : in.next());
    }
    return word.toString();
  }

  public FilterScanner lookAhead() {
    return new FilterScanner(text, position);
  }

  /** Gives a scanner at the same position whose text stops at {@code end}. */
  public FilterScanner upTo(int end) {
    return new FilterScanner(text.substring(0, end), position);
  }

  public int position() {
    return position;
  }

  public void moveTo(int position) {
    this.position = position;
  }

  public String textSince(int start) {
    return text.substring(start, position);
  }

  public boolean atEnd() {
    return position >= text.length();
  }

  public boolean at(String expected) {
    return text.startsWith(expected, position);
  }

  public boolean atAnyOf(String characters) {
    return !atEnd() && characters.indexOf(text.charAt(position)) >= 0;
  }

  public boolean atSpace() {
    return !atEnd() && CharMatcher.whitespace().matches(text.charAt(position));
  }

  public boolean atWordEnd() {
    return atEnd() || atSpace() || atAnyOf("()") || at("&&") || at("||");
  }

  public int peek() {
    return atEnd() ? END_OF_TEXT : text.codePointAt(position);
  }

  public int next() {
    int codePoint = text.codePointAt(position);
    position += Character.charCount(codePoint);
    return codePoint;
  }

  public int nextAfterBackslash() {
    if (atEnd()) {
      throw error(position - 1, "Nothing follows this backslash. Write \\\\ to mean one");
    }
    return next();
  }

  /** Steps over {@code expected} if it comes next. */
  public boolean take(String expected) {
    boolean found = at(expected);
    if (found) {
      position += expected.length();
    }
    return found;
  }

  public void skipSpace() {
    while (atSpace()) {
      position++;
    }
  }

  /** Reads one unquoted word as it was typed, with its escapes. */
  public String readRawWord() {
    int start = position;
    return readRawUntil(() -> atWordEnd() && !atDateMath(start));
  }

  public String readRawUntil(BooleanSupplier ends) {
    int start = position;
    // Brackets that pair up, as in /users/{id}, are text. A stray one is a mistyped range.
    Deque<Integer> openBrackets = new ArrayDeque<>();
    while (!atEnd() && !ends.getAsBoolean()) {
      int here = position;
      switch (next()) {
        case '\\' -> nextAfterBackslash();
        case '"' ->
            throw error(here, "A quote is inside a word. Quote the whole value, or write \\\"");
        case '[', '{' -> openBrackets.push(here);
        case ']', '}' -> {
          if (openBrackets.poll() == null) {
            throw strayBracket(here);
          }
        }
        default -> {}
      }
    }
    if (!openBrackets.isEmpty()) {
      throw strayBracket(openBrackets.pop());
    }
    return textSince(start);
  }

  /** Reads a phrase from its opening quote, and gives the text that it stands for. */
  public String readQuoted() {
    int start = position;
    next();
    var phrase = new StringBuilder();
    while (!take("\"")) {
      if (atEnd()) {
        throw error(start, "This quote is never closed. Add \" after the phrase");
      }
      phrase.appendCodePoint(take("\\") ? nextAfterBackslash() : next());
    }
    return phrase.toString();
  }

  /** In {@code 2026-03-15||+1d} the bars belong to the date, and do not mean OR. */
  private boolean atDateMath(int wordStart) {
    return (at("||+") || at("||-") || at("||/")) && DATE.matcher(textSince(wordStart)).matches();
  }

  private static Problem strayBracket(int position) {
    return error(
        position,
        "This bracket has no partner. Write a range as field:[a TO b], or put the text in quotes");
  }
}
