package dev.stackroll.protocol.secrets;

import static dev.stackroll.protocol.secrets.CharScanning.BACKSLASH;
import static dev.stackroll.protocol.secrets.CharScanning.BLANK;
import static dev.stackroll.protocol.secrets.CharScanning.LETTER;
import static dev.stackroll.protocol.secrets.CharScanning.QUOTE;
import static dev.stackroll.protocol.secrets.CharScanning.charAt;
import static dev.stackroll.protocol.secrets.CharScanning.endOfRun;
import static dev.stackroll.protocol.secrets.CharScanning.isAnyOfAt;
import static dev.stackroll.protocol.secrets.CharScanning.startOfRun;
import static dev.stackroll.protocol.secrets.SecretKeys.Sensitivity.HARMLESS;

import com.google.common.base.CharMatcher;
import dev.stackroll.model.Text;
import dev.stackroll.model.formats.PercentEncoding;
import dev.stackroll.protocol.secrets.SecretKeys.Sensitivity;
import java.util.Set;
import java.util.regex.Pattern;

/**
 * Finds the secret keys in one text: in queries, headers, sentences, XML, command lines, and maps
 * as languages print them. It reads backwards from each separator, because few texts have any.
 */
final class KeyValueSecretFinder {
  private static final int MAX_KEY_CHARS = 64;
  private static final int MAX_ENTRY_CHARS = 120;

  private static final CharMatcher KEY_CHAR = CharScanning.letterOrDigitOr("_.%[]-");
  private static final CharMatcher URL_CHAR = CharScanning.allButSpaceAnd("\"'<>");
  private static final CharMatcher PARAMETER_CHAR = CharScanning.allButSpaceAnd("\"'<>&#\\");
  private static final CharMatcher OPTION_CHAR = CharScanning.letterOrDigitOr("_-");
  private static final CharMatcher BEFORE_PARAMETER = CharMatcher.anyOf("?&");

  /** This matches the version of a container image, as in {@code acme/jwt:1.2}. */
  private static final Pattern IMAGE_TAG = Pattern.compile("(?:latest|v?\\d{1,4}+\\.\\d{1,4}+)\\b");

  /** This matches the entry of a map or a form that names a user, up to the next entry's key. */
  private static final Pattern USER_ENTRY =
      Pattern.compile("\\b(?:user|username|email)[\\\\'\"]*+ ?[:=][^,&]*+[,&][\\s\\\\'\"]*+\\z");

  /** These end the keys that are written as two words, such as "API key". */
  private static final Set<String> SECOND_WORDS = Set.of("key", "id", "number");

  private final SecretKeys keys;
  private final String text;
  private final TextKind textKind;
  private final SecretSpans spans;
  private final SecretValueFinder values;

  /** A URL is judged once, however many codes it has. */
  private int endOfUrl;

  private boolean urlIsCallback;

  KeyValueSecretFinder(SecretKeys keys, String text, TextKind textKind, SecretSpans spans) {
    this.keys = keys;
    this.text = text;
    this.textKind = textKind;
    this.spans = spans;
    this.values = new SecretValueFinder(text, textKind == TextKind.CODE, spans);
  }

  /** Each step returns the position up to which it has dealt with the text, or zero. */
  void find() {
    for (int i = 1; i < text.length(); i++) {
      int done = textKind.isName() ? findInNameAt(i) : findAt(i);
      i = Math.max(i, done - 1);
    }
  }

  private int findAt(int i) {
    return switch (text.charAt(i)) {
      case '=' -> findAfterEquals(i);
      case ':' -> findAfterColon(i);
      case ',' -> QUOTE.matches(text.charAt(i - 1)) ? findInList(i) : 0;
      case ';' ->
          text.charAt(i - 1) == '"'
              ? EncodedFieldFinder.inPhpSerialized(text, i, keyBefore(i).sensitivity(), spans)
              : 0;
      case '%' -> findInEncodedUrl(i);
      case '>' -> findInXmlElement(i);
      case '-' ->
          text.charAt(i - 1) == '-' && isAnyOfAt(text, i - 2, " \n") ? findInOption(i + 1) : 0;
      case '(' -> textKind == TextKind.CODE ? 0 : SqlSecretFinder.inRows(text, i, keys, spans);
      case '\'' -> SqlSecretFinder.afterKeyword(text, i, spans);
      default -> 0;
    };
  }

  /** A name may be a URL or a piece of JSON, but a bare colon in it starts no value. */
  private int findInNameAt(int i) {
    char c = text.charAt(i);
    boolean isAssignment = c == '=' && KEY_CHAR.matches(text.charAt(i - 1));
    boolean isIdentity = textKind == TextKind.IDENTITY;
    if (!isAssignment && !(c == ':' && text.charAt(i - 1) == '"')) {
      return c == '%' && !isIdentity ? findInEncodedUrl(i) : 0;
    }
    KeyInText key = keyBefore(i);
    if (key.sensitivity() == HARMLESS) {
      return isAssignment && !isIdentity ? findInUrl(key, i + 1) : 0;
    }
    if (isIdentity && keys.mayLabelAnId(key.name())) {
      return 0;
    }
    return isAssignment
        ? values.findAssigned(key, i + 1)
        : values.findQuoted(key, endOfRun(text, i + 1, BLANK));
  }

  private KeyInText keyBefore(int separator) {
    int end = startOfRun(text, separator, BLANK);
    if (charAt(text, end - 1) == ']' && QUOTE.matches(charAt(text, end - 2))) {
      end--;
    }
    boolean quoted = QUOTE.matches(charAt(text, end - 1));
    if (quoted) {
      end = startOfRun(text, end - 1, BACKSLASH);
    }
    int start = startOfRun(text, end, KEY_CHAR, MAX_KEY_CHARS);
    String name = text.substring(start, end);
    if (charAt(text, start - 1) == ' ' && SECOND_WORDS.contains(Text.lower(name))) {
      start = startOfRun(text, start - 1, LETTER, MAX_KEY_CHARS);
      name = text.substring(start, end);
    }
    Sensitivity sensitivity =
        isPassAfterUser(name, start) ? Sensitivity.SECRET : keys.sensitivityOf(name);
    if (name.indexOf('%') >= 0) {
      name = PercentEncoding.decodeIfWellFormed(name);
      sensitivity = sensitivity == Sensitivity.SECRET ? sensitivity : keys.sensitivityOf(name);
    }
    return new KeyInText(name, sensitivity, start, quoted);
  }

  private boolean isPassAfterUser(String name, int start) {
    return name.equals(SecretKeys.PASS)
        && !keys.isSafe(name)
        && USER_ENTRY.matcher(text).region(Math.max(0, start - MAX_ENTRY_CHARS), start).find();
  }

  private int findAfterEquals(int sign) {
    KeyInText key = keyBefore(charAt(text, sign - 1) == ':' ? sign - 1 : sign);
    boolean touchesKey = KEY_CHAR.matches(charAt(text, sign - 1));
    if (key.sensitivity() == HARMLESS) {
      if (key.name().equals("name") && isAnyOfAt(text, key.start() - 1, " ;")) {
        return EncodedFieldFinder.inMultipart(text, sign + 1, keys, spans);
      }
      return Math.max(
          touchesKey ? findInUrl(key, sign + 1) : 0,
          ApiKeys.findAfter(key, text, sign, keys, spans));
    }
    if (charAt(text, sign + 1) == '>') {
      int start = endOfRun(text, sign + 2, BLANK);
      if (!key.quoted() && key.name().endsWith("]")) {
        return values.findToEndOfEntry(key, start);
      }
      // With any other key, the arrow may be that of a function.
      return touchesKey || key.quoted() || charAt(text, key.start() - 1) == ':'
          ? values.findPrinted(key, start)
          : values.findQuoted(key, start);
    }
    int start = endOfRun(text, sign + 1, BLANK);
    if (touchesKey && (start == sign + 1 || !key.sensitivity().namesSecret())) {
      return values.findAssigned(key, sign + 1);
    }
    return (key.sensitivity().namesSecret() || key.quoted()) && charAt(text, start) != '='
        ? values.findPrinted(key, start)
        : 0;
  }

  private int findAfterColon(int colon) {
    if (isAnyOfAt(text, colon + 1, ":=") || charAt(text, colon - 1) == ':') {
      return 0;
    }
    KeyInText key = keyBefore(colon);
    if (key.sensitivity() == HARMLESS) {
      return ApiKeys.findAfter(key, text, colon, keys, spans);
    }
    int start = endOfRun(text, colon + 1, key.quoted() ? CharMatcher.whitespace() : BLANK);
    if (key.quoted()) {
      return values.findPrinted(key, start);
    }
    if ((start == colon + 1 && isPartOfLocation(key, start))
        || ProseWords.namesParserToken(key.wordBefore(text), key.name())) {
      return 0;
    }
    if (key.sensitivity().namesSecret() || SecretKeys.namesCookies(key.name())) {
      return values.findPrinted(key, start);
    }
    // Outside a map, a key such as PasswordError starts a message.
    int before = startOfRun(text, key.start(), CharMatcher.whitespace()) - 1;
    return isAnyOfAt(text, before, "{,") ? values.findQuoted(key, start) : 0;
  }

  /** The key may be a URL's scheme, user or host, a file with its line, or an image's name. */
  private boolean isPartOfLocation(KeyInText key, int start) {
    return text.startsWith("//", start)
        || key.endsPath(text)
        || (isAnyOfAt(text, key.start() - 1, "/@")
            && (key.sensitivity() == Sensitivity.SECRET_OR_LABEL
                || IMAGE_TAG.matcher(text).region(start, text.length()).lookingAt()));
  }

  /** A pair that stands alone, such as {@code ['password', 'email']}, is a list of names. */
  private int findInList(int comma) {
    KeyInText key = keyBefore(comma);
    if (key.sensitivity() == HARMLESS) {
      return 0;
    }
    int next = endOfRun(text, comma + 1, BLANK);
    if (keys.sensitivityOfOption(key.name()) != HARMLESS) {
      return text.startsWith("--", endOfRun(text, next, BACKSLASH) + 1)
          ? 0
          : values.findQuoted(key, next);
    }
    int quote = startOfRun(text, key.start() - 1, BACKSLASH);
    int bracket = quote - (charAt(text, quote - 1) == 'b' ? 2 : 1);
    return isAnyOfAt(text, bracket, "([")
            && isAnyOfAt(text, startOfRun(text, bracket, BLANK) - 1, "([,")
        ? values.findQuoted(key, next)
        : 0;
  }

  private int findInUrl(KeyInText key, int start) {
    boolean isOauthKey = key.name().equals("code");
    if (!isAnyOfAt(text, key.start() - 1, "?&#;\"'\n")
        || (!isOauthKey && !UrlSecrets.isSignatureParameter(key.name()))
        || keys.isSafe(key.name())) {
      return 0;
    }
    if (isOauthKey && start > endOfUrl) {
      endOfUrl = endOfRun(text, start, URL_CHAR);
      urlIsCallback =
          UrlSecrets.isOauthCallback(text.substring(startOfRun(text, start, URL_CHAR), endOfUrl));
    }
    // A value that turns out harmless is read again, so the search for its end has a limit.
    int end = start;
    while (end - start < MAX_KEY_CHARS && PARAMETER_CHAR.matches(charAt(text, end))) {
      end++;
    }
    if (end == start
        || (isOauthKey && !UrlSecrets.isOauthCode(text.substring(start, end), urlIsCallback))) {
      return 0;
    }
    end = endOfRun(text, end, PARAMETER_CHAR);
    spans.hideAndRemember(start, end);
    return end;
  }

  /** A URL is encoded once more when it is a parameter of another. */
  private int findInEncodedUrl(int sign) {
    if (!text.regionMatches(true, sign, "%3D", 0, "%3D".length())) {
      return 0;
    }
    KeyInText key = keyBefore(sign);
    String name = key.name().substring(BEFORE_PARAMETER.lastIndexIn(key.name()) + 1);
    Sensitivity sensitivity =
        UrlSecrets.isSignatureParameter(name) ? Sensitivity.SECRET : keys.sensitivityOf(name);
    if (sensitivity == HARMLESS) {
      return 0;
    }
    int start = sign + "%3D".length();
    int end = start;
    while (PARAMETER_CHAR.matches(charAt(text, end)) && !text.startsWith("%26", end)) {
      end++;
    }
    return spans.hideValue(sensitivity, start, end);
  }

  private int findInXmlElement(int bracket) {
    int start = startOfRun(text, bracket, OPTION_CHAR, MAX_KEY_CHARS);
    if (!isAnyOfAt(text, start - 1, "<:")) {
      return 0;
    }
    String name = text.substring(start, bracket);
    int prefix = charAt(text, start - 1) == ':' ? startOfRun(text, start - 1, OPTION_CHAR) : start;
    if (charAt(text, prefix - 1) != '<' || !keys.sensitivityOf(name).namesSecret()) {
      return 0;
    }
    // Without its closing tag, it may be a generic type or a slot in a line of usage.
    int end = text.indexOf('<', bracket);
    if (end <= bracket + 1 || !text.startsWith("</" + text.substring(prefix, bracket), end)) {
      return 0;
    }
    return spans.hideValue(keys.sensitivityOf(name), bracket + 1, end);
  }

  private int findInOption(int start) {
    int end = endOfRun(text, start, OPTION_CHAR);
    String name = text.substring(start, end);
    Sensitivity sensitivity = keys.sensitivityOfOption("--" + name);
    // Java prints a list of arguments without quotes.
    int blank = text.startsWith(", --", start - 4) && charAt(text, end) == ',' ? end + 1 : end;
    return sensitivity != HARMLESS && charAt(text, blank) == ' ' && charAt(text, blank + 1) != '-'
        ? values.findPrinted(new KeyInText(name, sensitivity, start, false), blank + 1)
        : 0;
  }
}
