package dev.stackroll.analytics.query.parse;

import com.google.common.base.CharMatcher;
import dev.stackroll.analytics.query.QueryCostLimit;
import dev.stackroll.model.Problem;
import dev.stackroll.model.Text;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The syntax of a metric's key: a call such as {@code div(a, b)}, a quoted text, or a bare word.
 *
 * @param text a call's function, or the text without its quotes
 */
record FormulaTerm(Form form, String text, List<FormulaTerm> arguments) {
  enum Form {
    CALL,
    QUOTED,
    WORD
  }

  private static final Pattern CALL_START = Pattern.compile("([a-z_]++)\\s*+\\(");
  private static final CharMatcher WORD_END = CharMatcher.anyOf(",()");

  /** A key that is no call is one word, so that an event's name may hold anything. */
  static FormulaTerm parse(String key) {
    QueryCostLimit.KEY_LENGTH.check(key.length());
    if (!CALL_START.matcher(key).lookingAt()) {
      return new FormulaTerm(Form.WORD, key, List.of());
    }
    var reader = new Reader(key);
    FormulaTerm term = reader.term(1);
    if (reader.offset < key.length()) {
      throw reader.expected("nothing more");
    }
    return term;
  }

  private static final class Reader {
    private final String key;
    private int offset;

    Reader(String key) {
      this.key = key;
    }

    FormulaTerm term(int depth) {
      skipSpaces();
      Matcher call = CALL_START.matcher(key).region(offset, key.length());
      FormulaTerm term = call.lookingAt() ? call(call, depth) : quotedOrWord();
      skipSpaces();
      return term;
    }

    private FormulaTerm quotedOrWord() {
      return take('"') ? quoted('"') : take('\'') ? quoted('\'') : word();
    }

    private FormulaTerm call(Matcher start, int depth) {
      QueryCostLimit.NESTING.check(depth);
      offset = start.end();
      List<FormulaTerm> arguments = new ArrayList<>();
      do {
        arguments.add(term(depth + 1));
      } while (take(','));
      if (!take(')')) {
        throw expected("a comma or a closing bracket");
      }
      return new FormulaTerm(Form.CALL, start.group(1), List.copyOf(arguments));
    }

    /**
     * A backslash before anything but the quote or another one stays, since filters have escapes of
     * their own.
     */
    private FormulaTerm quoted(char quote) {
      var text = new StringBuilder();
      while (!take(quote)) {
        if (offset == key.length()) {
          throw expected("a closing quote");
        }
        if (key.startsWith("\\" + quote, offset) || key.startsWith("\\\\", offset)) {
          offset++;
        }
        text.append(key.charAt(offset++));
      }
      return new FormulaTerm(Form.QUOTED, text.toString(), List.of());
    }

    private FormulaTerm word() {
      int found = WORD_END.indexIn(key, offset);
      int end = found < 0 ? key.length() : found;
      if (end == offset) {
        throw expected("an argument");
      }
      String word = key.substring(offset, end).strip();
      offset = end;
      return new FormulaTerm(Form.WORD, word, List.of());
    }

    private boolean take(char wanted) {
      boolean found = offset < key.length() && key.charAt(offset) == wanted;
      offset += found ? 1 : 0;
      return found;
    }

    private void skipSpaces() {
      while (offset < key.length() && Character.isWhitespace(key.charAt(offset))) {
        offset++;
      }
    }

    Problem expected(String what) {
      return Problem.at(
          Problem.Code.INVALID_REQUEST,
          offset,
          "The metric %s needs %s".formatted(Text.quoted(key), what));
    }
  }
}
