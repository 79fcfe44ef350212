package dev.stackroll.protocol.secrets;

import static dev.stackroll.protocol.secrets.CharScanning.BACKSLASH;
import static dev.stackroll.protocol.secrets.CharScanning.DIGIT;
import static dev.stackroll.protocol.secrets.CharScanning.LETTER_OR_DIGIT;
import static dev.stackroll.protocol.secrets.CharScanning.QUOTE;
import static dev.stackroll.protocol.secrets.CharScanning.charAt;
import static dev.stackroll.protocol.secrets.CharScanning.endOfRun;
import static dev.stackroll.protocol.secrets.CharScanning.isAnyOfAt;

import com.google.common.base.CharMatcher;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Decides whether a value follows a secret key, and hides it. Each search takes the value's start,
 * and returns the position up to which it has dealt with the text, or zero.
 */
final class SecretValueFinder {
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

  private static final CharMatcher ASSIGNED_VALUE_CHAR = CharScanning.allButSpaceAnd("&;\"'");
  private static final CharMatcher LITERAL_CHAR = CharScanning.allButSpaceAnd(",}])");
  private static final CharMatcher CLOSERS = CharMatcher.anyOf(",;:.)]}\"'\\");
  private static final CharMatcher NAME_CHAR = CharScanning.letterOrDigitOr("_");

  private final String text;
  private final boolean isCode;
  private final SecretSpans spans;

  /** The pairs inside a hidden list or map are still read, so that their secrets are remembered. */
  private int endOfGroup;

  SecretValueFinder(String text, boolean isCode, SecretSpans spans) {
    this.text = text;
    this.isCode = isCode;
    this.spans = spans;
  }

  /** After {@code key=}, whatever follows is the value. */
  int findAssigned(KeyInText key, int start) {
    int done = findQuoted(key, start, true);
    if (done > 0) {
      return done;
    }
    if (opensGroup(start)) {
      return hideGroup(key, start);
    }
    Matcher scheme = matchAt(SCHEME, start);
    int token = scheme == null ? start : scheme.end();
    int end = endOfRun(text, token, ASSIGNED_VALUE_CHAR);
    spans.hide(start, end);
    if (!isCode) {
      spans.remember(key.sensitivity(), token, end);
    }
    return end;
  }

  /** After a colon, an arrow or a spaced equals sign, a sentence or code may follow instead. */
  int findPrinted(KeyInText key, int start) {
    int done = findQuoted(key, start);
    if (done > 0 || matchAt(OPENING_QUOTE, start) != null) {
      return done;
    }
    if (opensGroup(start)) {
      return isCode || !hasContent(start) ? 0 : hideGroup(key, start);
    }
    if (SecretKeys.namesCookies(key.name()) && start >= endOfGroup) {
      Matcher cookies = matchAt(COOKIES, start);
      if (cookies != null) {
        endOfGroup = cookies.end();
        spans.hide(start, endOfGroup);
        return 0;
      }
    }
    Matcher scheme = matchAt(key.isAuthorization() ? ANY_SCHEME : SCHEME, start);
    return scheme == null ? findWord(key, start) : findAfterScheme(key, start, scheme.end());
  }

  /** PHP prints a text without quotes, spaces and all. */
  int findToEndOfEntry(KeyInText key, int start) {
    int done = findQuoted(key, start);
    Matcher entry = done > 0 || isCode ? null : matchAt(REST_OF_ENTRY, start);
    return entry == null || entry.end() == start ? done : hideValue(key, start, entry.end());
  }

  int findQuoted(KeyInText key, int start) {
    return findQuoted(key, start, key.quoted());
  }

  private int findQuoted(KeyInText key, int start, boolean isSurelyValue) {
    Matcher opening = matchAt(OPENING_QUOTE, start);
    if (opening == null) {
      return 0;
    }
    int first = opening.end();
    // In input("Password: "), the quote closes the text that holds the key.
    if (!isSurelyValue && isCode && isAnyOfAt(text, first, " ),+;\n")) {
      return 0;
    }
    int end = closingQuote(first, opening.group(1).length());
    if (!isSurelyValue && (end == first || ProseWords.isCommonWord(text.substring(first, end)))) {
      return end;
    }
    return hideValue(key, first, end);
  }

  /** Each level of escaping doubles the backslashes. A text that was cut has no closing quote. */
  private int closingQuote(int first, int escapes) {
    char quote = text.charAt(first - 1);
    for (int at = text.indexOf(quote, first); at >= 0; at = text.indexOf(quote, at + 1)) {
      int backslashes = at - CharScanning.startOfRun(text, at, BACKSLASH);
      if (backslashes % (2 * escapes + 2) == escapes) {
        return at - escapes;
      }
    }
    return text.length();
  }

  private boolean opensGroup(int start) {
    return start >= endOfGroup
        && (isAnyOfAt(text, start, "[{(") || text.startsWith("%{", start))
        && !text.startsWith(TextScrubber.FILTERED, start);
  }

  private boolean hasContent(int bracket) {
    int first = endOfRun(text, bracket + 1, CharMatcher.whitespace());
    return first < text.length() && !isAnyOfAt(text, first, "]})");
  }

  /** A list or a map is filtered whole. */
  private int hideGroup(KeyInText key, int start) {
    boolean remembersItems = !isCode && charAt(text, start) == '[';
    int depth = 0;
    int end = charAt(text, start) == '%' ? start + 1 : start;
    do {
      if (isAnyOfAt(text, end, "[{(")) {
        depth++;
      } else if (isAnyOfAt(text, end, "]})")) {
        depth--;
      } else if (QUOTE.matches(charAt(text, end))
          && !LETTER_OR_DIGIT.matches(charAt(text, end - 1))) {
        int escapes = end - CharScanning.startOfRun(text, end, BACKSLASH);
        int closing = closingQuote(end + 1, escapes);
        if (remembersItems && depth == 1) {
          spans.remember(key.sensitivity(), end + 1, closing);
        }
        end = closing + escapes;
      }
      end++;
    } while (depth > 0 && end < text.length());
    end = Math.min(end, text.length());
    // A password may itself start with a bracket.
    endOfGroup = isAnyOfAt(text, end, ",.)]}\\") ? end : endOfRun(text, end, ASSIGNED_VALUE_CHAR);
    spans.hide(start, endOfGroup);
    return 0;
  }

  /** The name of the scheme stays, because it helps to explain a refusal. */
  private int findAfterScheme(KeyInText key, int scheme, int start) {
    Matcher parameters = matchAt(PARAMETERS, start);
    if (parameters != null) {
      return hideValue(key, start, parameters.end());
    }
    int end = endOfWord(key, start, MAX_HARMLESS_CHARS);
    String credentials = text.substring(start, end);
    if (matchAt(SCHEME, scheme) != null) {
      boolean isHarmless =
          ProseWords.isCommonWord(credentials)
              || (!key.isAuthorization() && ProseWords.isPlainWord(credentials))
              || LETTER_OR_DIGIT.matchesNoneOf(credentials)
              || (isCode && isAnyOfAt(text, start, "${%\"'"));
      return isHarmless ? 0 : hideValue(key, start, endOfWord(key, start, text.length()));
    }
    // The first word is an unknown scheme, the credentials themselves, or the start of a sentence.
    int done = findWord(key, scheme);
    return ProseWords.isPlainWord(credentials)
            || ProseWords.isCommonWord(text.substring(scheme, start).strip())
        ? done
        : Math.max(done, findWord(key, start));
  }

  private int findWord(KeyInText key, int start) {
    int end = endOfWord(key, start, MAX_HARMLESS_CHARS);
    return isHarmless(key, start, end)
        ? 0
        : hideValue(key, start, endOfWord(key, start, text.length()));
  }

  private boolean isHarmless(KeyInText key, int start, int end) {
    String word = text.substring(start, end);
    if ((word.length() <= 3 && LETTER_OR_DIGIT.matchesNoneOf(word))
        || word.equals(TextScrubber.FILTERED)
        || ProseWords.isCommonWord(word)
        || matchAt(EXPRESSION, start) != null) {
      return true;
    }
    if (isCode) {
      int endOfName = endOfRun(word, 0, NAME_CHAR);
      return DIGIT.matchesNoneOf(word)
          || isAnyOfAt(word, endOfName, "([.")
          || (key.isSecretNoun() && word.length() < MIN_TOKEN_CHARS);
    }
    return FailureCauses.startsCause(text, key, start, end);
  }

  /** The punctuation after a word belongs to the sentence or the map around it. */
  private int endOfWord(KeyInText key, int start, int maxLength) {
    if (text.startsWith(TextScrubber.FILTERED, start)) {
      return start + TextScrubber.FILTERED.length();
    }
    int end = start;
    while (end - start < maxLength && !endsWord(key, end)) {
      end++;
    }
    return CharScanning.startOfRun(text, end, CLOSERS, end - start);
  }

  private boolean endsWord(KeyInText key, int index) {
    char c = charAt(text, index);
    return Character.isWhitespace(c)
        || (key.quoted() && !LITERAL_CHAR.matches(c))
        || (c == ',' && matchAt(NEXT_ENTRY, index) != null)
        || (QUOTE.matches(c) && isAnyOfAt(text, index + 1, ",}])"));
  }

  private int hideValue(KeyInText key, int start, int end) {
    return spans.hideValue(key.sensitivity(), start, end);
  }

  private @Nullable Matcher matchAt(Pattern pattern, int start) {
    Matcher matcher = pattern.matcher(text).region(start, text.length());
    return matcher.lookingAt() ? matcher : null;
  }
}
