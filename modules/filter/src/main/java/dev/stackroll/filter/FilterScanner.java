package dev.stackroll.filter;

import com.google.common.base.CharMatcher;
import dev.stackroll.model.Problem;

/** A reading position in a filter's text. */
final class FilterScanner {
  /** What {@link #peek()} gives when the text is used up. */
  static final int END = -1;

  private final String text;
  private int position;

  FilterScanner(String text, int position) {
    this.text = text;
    this.position = position;
  }

  static Problem error(int position, String message) {
    return Problem.at(Problem.Code.INVALID_FILTER, position, message);
  }

  /** A cursor at the same place, for looking ahead. */
  FilterScanner fork() {
    return new FilterScanner(text, position);
  }

  /** A cursor at the same place whose text stops at {@code end}. */
  FilterScanner upTo(int end) {
    return new FilterScanner(text.substring(0, end), position);
  }

  int position() {
    return position;
  }

  void moveTo(int position) {
    this.position = position;
  }

  String since(int start) {
    return text.substring(start, position);
  }

  boolean atEnd() {
    return position >= text.length();
  }

  boolean at(String expected) {
    return text.startsWith(expected, position);
  }

  boolean atAnyOf(String characters) {
    return !atEnd() && characters.indexOf(text.charAt(position)) >= 0;
  }

  boolean atSpace() {
    return !atEnd() && CharMatcher.whitespace().matches(text.charAt(position));
  }

  int peek() {
    return atEnd() ? END : text.codePointAt(position);
  }

  int next() {
    int codePoint = text.codePointAt(position);
    position += Character.charCount(codePoint);
    return codePoint;
  }

  /** Steps over {@code expected} if it comes next. */
  boolean take(String expected) {
    boolean found = at(expected);
    if (found) {
      position += expected.length();
    }
    return found;
  }

  void skipSpace() {
    while (atSpace()) {
      position++;
    }
  }
}
