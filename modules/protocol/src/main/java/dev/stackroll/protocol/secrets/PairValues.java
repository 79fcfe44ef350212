package dev.stackroll.protocol.secrets;

import static dev.stackroll.protocol.secrets.Chars.BACKSLASH;
import static dev.stackroll.protocol.secrets.Chars.DIGIT;
import static dev.stackroll.protocol.secrets.Chars.LETTER_OR_DIGIT;
import static dev.stackroll.protocol.secrets.Chars.QUOTE;
import static dev.stackroll.protocol.secrets.Chars.at;
import static dev.stackroll.protocol.secrets.Chars.endOfRun;
import static dev.stackroll.protocol.secrets.Chars.isAt;

import com.google.common.base.CharMatcher;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Finds where the value after a secret key ends, and whether it is a value at all. Each method
 * takes the value's start, and gives the position up to which it has dealt with the text, or zero.
 */
final class PairValues {
  /** A longer word is never taken for prose or code, so none is read twice at any length. */
  private static final int MAX_HARMLESS_CHARS = 100;

  /** In code, a word after a noun such as {@code token} needs this length to count as one. */
  private static final int MIN_TOKEN_CHARS = 12;

  /** A quote may be escaped, and may follow Python's {@code b}, a wrapper or PHP's type. */
  private static final Pattern OPENING_QUOTE =
      Pattern.compile(
          "(?:[bru]{1,2}|(?:Some|Secret\\w{0,10}+)\\(|string\\(\\d{1,9}\\) )?(\\\\{0,7}+)[\"'`]");

  private static final Pattern SCHEME =
      Pattern.compile(
          "(?i)(?:basic|bearer|token|negotiate|ntlm|dpop|api-?key|digest|oauth|aws4-hmac-sha256) ++(?=\\S)");
  private static final Pattern ANY_SCHEME = Pattern.compile("[A-Za-z][\\w-]{0,30}+ ++(?=\\S)");
  private static final Pattern PARAMETERS =
      Pattern.compile(
          "(?:[\\w-]++=(?:\\\\?\"[^\"\\n]*+\"|[^\\s,\"'=]++)(?:, ?(?=[\\w-]++=))?)++=*+");
  private static final Pattern COOKIES =
      Pattern.compile("[^\\s;=\"']{1,100}+=[^\\s;']*+(?:; ?[^\\s;=\"']++=[^\\s;']*+)*+");
  private static final Pattern NEXT_ENTRY = Pattern.compile(",(?:[\\\\\"']|\\w{1,64}+[:=])");
  private static final Pattern REST_OF_ENTRY = Pattern.compile("(?:[^ \\n\\r]| (?![ \\[)\\n]))*+");

  /** These are a call, a look-up, a field, and a slot in a statement or a template. */
  private static final Pattern EXPRESSION =
      Pattern.compile(
          "[$A-Za-z_.]{1,60}+[(\\[][\"':)]|[A-Za-z_]{1,30}+\\.[A-Za-z_.]{1,60}+[(\\[]"
              + "|(?:self|this|req|request|process|settings)\\.[A-Za-z_]|(?:\\$\\d|%s)(?!\\w)");

  private static final CharMatcher IN_ASSIGNED = Chars.allButSpaceAnd("&;\"'");
  private static final CharMatcher IN_LITERAL = Chars.allButSpaceAnd(",}])");
  private static final CharMatcher CLOSERS = CharMatcher.anyOf(",;:.)]}\"'\\");
  private static final CharMatcher IN_NAME = Chars.letterOrDigitOr("_");

  private final String text;
  private final boolean isCode;
  private final Findings findings;

  /** The pairs inside a filtered group are still read, for the secrets that they spread. */
  private int endOfGroup;

  PairValues(String text, boolean isCode, Findings findings) {
    this.text = text;
    this.isCode = isCode;
    this.findings = findings;
  }

  /** After {@code key=}, whatever follows is the value. */
  int assigned(PairKey key, int start) {
    int done = quoted(key, start, true);
    if (done > 0) {
      return done;
    }
    if (opensGroup(start)) {
      return group(key, start);
    }
    Matcher scheme = matchAt(SCHEME, start);
    int token = scheme == null ? start : scheme.end();
    int end = endOfRun(text, token, IN_ASSIGNED);
    findings.hide(start, end);
    if (!isCode) {
      findings.spread(key.kind(), token, end);
    }
    return end;
  }

  /** After a colon, an arrow or a spaced sign, there may also be a sentence or code. */
  int printed(PairKey key, int start) {
    int done = quoted(key, start);
    if (done > 0 || matchAt(OPENING_QUOTE, start) != null) {
      return done;
    }
    if (opensGroup(start)) {
      return isCode || !hasContent(start) ? 0 : group(key, start);
    }
    if (SecretKeys.namesCookies(key.name()) && start >= endOfGroup) {
      Matcher cookies = matchAt(COOKIES, start);
      if (cookies != null) {
        endOfGroup = cookies.end();
        findings.hide(start, endOfGroup);
        return 0;
      }
    }
    Matcher scheme = matchAt(key.isAuthorization() ? ANY_SCHEME : SCHEME, start);
    return scheme == null ? word(key, start) : afterScheme(key, start, scheme.end());
  }

  /** PHP prints a text without quotes, spaces and all. */
  int toEndOfEntry(PairKey key, int start) {
    int done = quoted(key, start);
    Matcher entry = done > 0 || isCode ? null : matchAt(REST_OF_ENTRY, start);
    return entry == null || entry.end() == start ? done : take(key, start, entry.end());
  }

  int quoted(PairKey key, int start) {
    return quoted(key, start, key.quoted());
  }

  private int quoted(PairKey key, int start, boolean isSurelyValue) {
    Matcher opening = matchAt(OPENING_QUOTE, start);
    if (opening == null) {
      return 0;
    }
    int first = opening.end();
    // In input("Password: "), the quote closes the text that holds the key.
    if (!isSurelyValue && isCode && isAt(text, first, " ),+;\n")) {
      return 0;
    }
    int end = closingQuote(first, opening.group(1).length());
    if (!isSurelyValue && (end == first || Prose.isCommonWord(text.substring(first, end)))) {
      return end;
    }
    return take(key, first, end);
  }

  /** Each level of escaping doubles the backslashes. A text that was cut has no closing quote. */
  private int closingQuote(int first, int escapes) {
    char quote = text.charAt(first - 1);
    for (int at = text.indexOf(quote, first); at >= 0; at = text.indexOf(quote, at + 1)) {
      int backslashes = at - Chars.startOfRun(text, at, BACKSLASH);
      if (backslashes % (2 * escapes + 2) == escapes) {
        return at - escapes;
      }
    }
    return text.length();
  }

  private boolean opensGroup(int start) {
    return start >= endOfGroup
        && (isAt(text, start, "[{(") || text.startsWith("%{", start))
        && !text.startsWith(SecretText.FILTERED, start);
  }

  private boolean hasContent(int bracket) {
    int first = endOfRun(text, bracket + 1, CharMatcher.whitespace());
    return first < text.length() && !isAt(text, first, "]})");
  }

  /** A list or a map is filtered whole. */
  private int group(PairKey key, int start) {
    boolean spreads = !isCode && at(text, start) == '[';
    int depth = 0;
    int end = at(text, start) == '%' ? start + 1 : start;
    do {
      if (isAt(text, end, "[{(")) {
        depth++;
      } else if (isAt(text, end, "]})")) {
        depth--;
      } else if (QUOTE.matches(at(text, end)) && !LETTER_OR_DIGIT.matches(at(text, end - 1))) {
        int escapes = end - Chars.startOfRun(text, end, BACKSLASH);
        int closing = closingQuote(end + 1, escapes);
        if (spreads && depth == 1) {
          findings.spread(key.kind(), end + 1, closing);
        }
        end = closing + escapes;
      }
      end++;
    } while (depth > 0 && end < text.length());
    end = Math.min(end, text.length());
    // A password may itself start with a bracket.
    endOfGroup = isAt(text, end, ",.)]}\\") ? end : endOfRun(text, end, IN_ASSIGNED);
    findings.hide(start, endOfGroup);
    return 0;
  }

  /** The name of the scheme stays, because it helps to explain a refusal. */
  private int afterScheme(PairKey key, int scheme, int start) {
    Matcher parameters = matchAt(PARAMETERS, start);
    if (parameters != null) {
      return take(key, start, parameters.end());
    }
    int end = endOfWord(key, start, MAX_HARMLESS_CHARS);
    String credentials = text.substring(start, end);
    if (matchAt(SCHEME, scheme) != null) {
      boolean isHarmless =
          Prose.isCommonWord(credentials)
              || (!key.isAuthorization() && Prose.isPlainWord(credentials))
              || LETTER_OR_DIGIT.matchesNoneOf(credentials)
              || (isCode && isAt(text, start, "${%\"'"));
      return isHarmless ? 0 : take(key, start, endOfWord(key, start, text.length()));
    }
    // The first word is an unknown scheme, the credentials themselves, or the start of a sentence.
    int done = word(key, scheme);
    return Prose.isPlainWord(credentials)
            || Prose.isCommonWord(text.substring(scheme, start).strip())
        ? done
        : Math.max(done, word(key, start));
  }

  private int word(PairKey key, int start) {
    int end = endOfWord(key, start, MAX_HARMLESS_CHARS);
    return isHarmless(key, start, end) ? 0 : take(key, start, endOfWord(key, start, text.length()));
  }

  private boolean isHarmless(PairKey key, int start, int end) {
    String word = text.substring(start, end);
    if ((word.length() <= 3 && LETTER_OR_DIGIT.matchesNoneOf(word))
        || word.equals(SecretText.FILTERED)
        || Prose.isCommonWord(word)
        || matchAt(EXPRESSION, start) != null) {
      return true;
    }
    if (isCode) {
      int endOfName = endOfRun(word, 0, IN_NAME);
      return DIGIT.matchesNoneOf(word)
          || isAt(word, endOfName, "([.")
          || (key.isNoun() && word.length() < MIN_TOKEN_CHARS);
    }
    return Causes.startsAt(text, key, start, end);
  }

  /** The punctuation after a word belongs to the sentence or the map around it. */
  private int endOfWord(PairKey key, int start, int maxLength) {
    if (text.startsWith(SecretText.FILTERED, start)) {
      return start + SecretText.FILTERED.length();
    }
    int end = start;
    while (end - start < maxLength && !endsWord(key, end)) {
      end++;
    }
    return Chars.startOfRun(text, end, CLOSERS, end - start);
  }

  private boolean endsWord(PairKey key, int index) {
    char c = at(text, index);
    return Character.isWhitespace(c)
        || (key.quoted() && !IN_LITERAL.matches(c))
        || (c == ',' && matchAt(NEXT_ENTRY, index) != null)
        || (QUOTE.matches(c) && isAt(text, index + 1, ",}])"));
  }

  private int take(PairKey key, int start, int end) {
    return findings.take(key.kind(), start, end);
  }

  private @Nullable Matcher matchAt(Pattern pattern, int start) {
    Matcher matcher = pattern.matcher(text).region(start, text.length());
    return matcher.lookingAt() ? matcher : null;
  }
}
