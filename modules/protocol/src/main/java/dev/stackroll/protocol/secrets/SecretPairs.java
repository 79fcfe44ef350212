package dev.stackroll.protocol.secrets;

import static dev.stackroll.protocol.secrets.Chars.BACKSLASH;
import static dev.stackroll.protocol.secrets.Chars.BLANK;
import static dev.stackroll.protocol.secrets.Chars.LETTER;
import static dev.stackroll.protocol.secrets.Chars.QUOTE;
import static dev.stackroll.protocol.secrets.Chars.at;
import static dev.stackroll.protocol.secrets.Chars.endOfRun;
import static dev.stackroll.protocol.secrets.Chars.isAt;
import static dev.stackroll.protocol.secrets.Chars.startOfRun;

import com.google.common.base.CharMatcher;
import dev.stackroll.model.Text;
import dev.stackroll.protocol.secrets.SecretKeys.Kind;
import java.util.Set;
import java.util.regex.Pattern;

/**
 * Finds the secret keys in one text: in queries, headers, sentences, XML, command lines, and maps
 * as languages print them. It reads backwards from each separator, because few texts have any.
 */
final class SecretPairs {
  private static final int MAX_KEY_CHARS = 64;

  private static final CharMatcher IN_KEY = Chars.letterOrDigitOr("_.%[]-");
  private static final CharMatcher IN_URL = Chars.allButSpaceAnd("\"'<>");
  private static final CharMatcher IN_PARAMETER = Chars.allButSpaceAnd("\"'<>&#\\");
  private static final CharMatcher IN_OPTION = Chars.letterOrDigitOr("_-");
  private static final CharMatcher BEFORE_PARAMETER = CharMatcher.anyOf("?&");

  /** It is the version of an image, as in {@code acme/jwt:1.2}. */
  private static final Pattern TAG = Pattern.compile("(?:latest|v?\\d{1,4}+\\.\\d{1,4}+)\\b");

  /** These end the keys that are written as two words, such as "API key". */
  private static final Set<String> SECOND_WORDS = Set.of("key", "id", "number");

  private final SecretKeys keys;
  private final String text;
  private final TextKind textKind;
  private final Findings findings;
  private final PairValues values;

  /** A URL is judged once, however many codes it has. */
  private int endOfUrl;

  private boolean urlIsCallback;

  SecretPairs(SecretKeys keys, String text, TextKind textKind, Findings findings) {
    this.keys = keys;
    this.text = text;
    this.textKind = textKind;
    this.findings = findings;
    this.values = new PairValues(text, textKind == TextKind.CODE, findings);
  }

  /** Each step gives the position up to which it has dealt with the text, or zero. */
  void find() {
    for (int i = 1; i < text.length(); i++) {
      int done = textKind.isName() ? inName(i) : inText(i);
      i = Math.max(i, done - 1);
    }
  }

  private int inText(int i) {
    return switch (text.charAt(i)) {
      case '=' -> afterEquals(i);
      case ':' -> afterColon(i);
      case ',' -> QUOTE.matches(text.charAt(i - 1)) ? inList(i) : 0;
      case ';' ->
          text.charAt(i - 1) == '"'
              ? EncodedFields.inPhpSerialized(text, i, keyBefore(i).kind(), findings)
              : 0;
      case '%' -> inEncodedUrl(i);
      case '>' -> inElement(i);
      case '-' -> text.charAt(i - 1) == '-' && isAt(text, i - 2, " \n") ? inOption(i + 1) : 0;
      default -> 0;
    };
  }

  /** A name may be a URL or a piece of JSON, but a bare colon in it starts no value. */
  private int inName(int i) {
    char c = text.charAt(i);
    boolean isAssignment = c == '=' && IN_KEY.matches(text.charAt(i - 1));
    boolean isIdentity = textKind == TextKind.IDENTITY;
    if (!isAssignment && !(c == ':' && text.charAt(i - 1) == '"')) {
      return c == '%' && !isIdentity ? inEncodedUrl(i) : 0;
    }
    PairKey key = keyBefore(i);
    if (key.kind() == Kind.HARMLESS) {
      return isAssignment && !isIdentity ? inUrl(key, i + 1) : 0;
    }
    if (isIdentity && keys.mayLabelAnId(key.name())) {
      return 0;
    }
    return isAssignment
        ? values.assigned(key, i + 1)
        : values.quoted(key, endOfRun(text, i + 1, BLANK));
  }

  private PairKey keyBefore(int separator) {
    int end = startOfRun(text, separator, BLANK);
    if (at(text, end - 1) == ']' && QUOTE.matches(at(text, end - 2))) {
      end--;
    }
    boolean quoted = QUOTE.matches(at(text, end - 1));
    if (quoted) {
      end = startOfRun(text, end - 1, BACKSLASH);
    }
    int start = startOfRun(text, end, IN_KEY, MAX_KEY_CHARS);
    String name = text.substring(start, end);
    if (at(text, start - 1) == ' ' && SECOND_WORDS.contains(Text.lower(name))) {
      start = startOfRun(text, start - 1, LETTER, MAX_KEY_CHARS);
      name = text.substring(start, end);
    }
    Kind kind = keys.kindOf(name);
    if (name.indexOf('%') >= 0) {
      name = UrlSecrets.decoded(name);
      kind = kind == Kind.SECRET ? kind : keys.kindOf(name);
    }
    return new PairKey(name, kind, start, quoted);
  }

  private int afterEquals(int sign) {
    PairKey key = keyBefore(at(text, sign - 1) == ':' ? sign - 1 : sign);
    boolean tight = IN_KEY.matches(at(text, sign - 1));
    if (key.kind() == Kind.HARMLESS) {
      if (key.name().equals("name") && isAt(text, key.start() - 1, " ;")) {
        return EncodedFields.inMultipart(text, sign + 1, keys, findings);
      }
      return tight ? inUrl(key, sign + 1) : 0;
    }
    if (at(text, sign + 1) == '>') {
      int start = endOfRun(text, sign + 2, BLANK);
      if (!key.quoted() && key.name().endsWith("]")) {
        return values.toEndOfEntry(key, start);
      }
      // With any other key, the arrow may be that of a function.
      return tight || key.quoted() || at(text, key.start() - 1) == ':'
          ? values.printed(key, start)
          : values.quoted(key, start);
    }
    int start = endOfRun(text, sign + 1, BLANK);
    if (tight && (start == sign + 1 || !key.kind().namesSecret())) {
      return values.assigned(key, sign + 1);
    }
    return (key.kind().namesSecret() || key.quoted()) && at(text, start) != '='
        ? values.printed(key, start)
        : 0;
  }

  private int afterColon(int colon) {
    if (isAt(text, colon + 1, ":=") || at(text, colon - 1) == ':') {
      return 0;
    }
    PairKey key = keyBefore(colon);
    if (key.kind() == Kind.HARMLESS) {
      return 0;
    }
    int start = endOfRun(text, colon + 1, key.quoted() ? CharMatcher.whitespace() : BLANK);
    if (key.quoted()) {
      return values.printed(key, start);
    }
    if ((start == colon + 1 && locates(key, start))
        || Prose.namesParserToken(key.wordBefore(text), key.name())) {
      return 0;
    }
    if (key.kind().namesSecret() || SecretKeys.namesCookies(key.name())) {
      return values.printed(key, start);
    }
    // Outside a map, a key such as PasswordError starts a message.
    int before = startOfRun(text, key.start(), CharMatcher.whitespace()) - 1;
    return isAt(text, before, "{,") ? values.quoted(key, start) : 0;
  }

  /** Whether the key is a URL's scheme, user or host, a file with its line, or an image's name. */
  private boolean locates(PairKey key, int start) {
    return text.startsWith("//", start)
        || key.endsPath(text)
        || (isAt(text, key.start() - 1, "/@")
            && (key.kind() == Kind.SECRET_OR_LABEL
                || TAG.matcher(text).region(start, text.length()).lookingAt()));
  }

  /** A pair that stands alone, such as {@code ['password', 'email']}, is a list of names. */
  private int inList(int comma) {
    PairKey key = keyBefore(comma);
    if (key.kind() == Kind.HARMLESS) {
      return 0;
    }
    int next = endOfRun(text, comma + 1, BLANK);
    if (keys.kindOfOption(key.name()) != Kind.HARMLESS) {
      return text.startsWith("--", endOfRun(text, next, BACKSLASH) + 1)
          ? 0
          : values.quoted(key, next);
    }
    int quote = startOfRun(text, key.start() - 1, BACKSLASH);
    int bracket = quote - (at(text, quote - 1) == 'b' ? 2 : 1);
    return isAt(text, bracket, "([") && isAt(text, startOfRun(text, bracket, BLANK) - 1, "([,")
        ? values.quoted(key, next)
        : 0;
  }

  private int inUrl(PairKey key, int start) {
    boolean isCode = key.name().equals("code");
    if (!isAt(text, key.start() - 1, "?&#;\"'\n")
        || (!isCode && !UrlSecrets.isSignature(key.name()))
        || keys.spared().contains(SecretKeys.fold(key.name()))) {
      return 0;
    }
    if (isCode && start > endOfUrl) {
      endOfUrl = endOfRun(text, start, IN_URL);
      urlIsCallback =
          UrlSecrets.isOauthCallback(text.substring(startOfRun(text, start, IN_URL), endOfUrl));
    }
    // A value that turns out harmless is read again, so the search for its end has a limit.
    int end = start;
    while (end - start < MAX_KEY_CHARS && IN_PARAMETER.matches(at(text, end))) {
      end++;
    }
    if (end == start
        || (isCode && !UrlSecrets.isOauthCode(text.substring(start, end), urlIsCallback))) {
      return 0;
    }
    end = endOfRun(text, end, IN_PARAMETER);
    findings.hideAndSpread(start, end);
    return end;
  }

  /** A URL is encoded once more when it is a parameter of another. */
  private int inEncodedUrl(int sign) {
    if (!Chars.startsIgnoringCase(text, sign, "%3D")) {
      return 0;
    }
    PairKey key = keyBefore(sign);
    String name = key.name().substring(BEFORE_PARAMETER.lastIndexIn(key.name()) + 1);
    Kind kind = UrlSecrets.isSignature(name) ? Kind.SECRET : keys.kindOf(name);
    if (kind == Kind.HARMLESS) {
      return 0;
    }
    int start = sign + "%3D".length();
    int end = start;
    while (IN_PARAMETER.matches(at(text, end)) && !text.startsWith("%26", end)) {
      end++;
    }
    return findings.take(kind, start, end);
  }

  private int inElement(int bracket) {
    int start = startOfRun(text, bracket, IN_OPTION, MAX_KEY_CHARS);
    if (!isAt(text, start - 1, "<:")) {
      return 0;
    }
    String name = text.substring(start, bracket);
    int prefix = at(text, start - 1) == ':' ? startOfRun(text, start - 1, IN_OPTION) : start;
    if (at(text, prefix - 1) != '<' || !keys.kindOf(name).namesSecret()) {
      return 0;
    }
    // Without its closing tag, it may be a generic type or a slot in a line of usage.
    int end = text.indexOf('<', bracket);
    if (end <= bracket + 1 || !text.startsWith("</" + text.substring(prefix, bracket), end)) {
      return 0;
    }
    return findings.take(keys.kindOf(name), bracket + 1, end);
  }

  private int inOption(int start) {
    int end = endOfRun(text, start, IN_OPTION);
    String name = text.substring(start, end);
    Kind kind = keys.kindOfOption("--" + name);
    // Java prints a list of arguments without quotes.
    int blank = text.startsWith(", --", start - 4) && at(text, end) == ',' ? end + 1 : end;
    return kind != Kind.HARMLESS && at(text, blank) == ' ' && at(text, blank + 1) != '-'
        ? values.printed(new PairKey(name, kind, start, false), blank + 1)
        : 0;
  }
}
