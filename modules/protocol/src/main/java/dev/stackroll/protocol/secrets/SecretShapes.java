package dev.stackroll.protocol.secrets;

import static dev.stackroll.protocol.secrets.Chars.at;
import static dev.stackroll.protocol.secrets.Chars.endOfRun;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.CharMatcher;
import com.google.common.io.BaseEncoding;
import dev.stackroll.model.Text;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Finds the secrets that need no key, because their shape gives them away. */
final class SecretShapes {
  private static final int MIN_TOKEN_CHARS = 8;

  private static final CharMatcher BASE64_URL = Chars.letterOrDigitOr("_-");
  private static final CharMatcher TOKEN = Chars.letterOrDigitOr("_.~+/=-");
  private static final CharMatcher BASE64 = Chars.letterOrDigitOr("+/=");
  private static final Pattern USER_AND_PASSWORD =
      Pattern.compile("[^\\p{Cntrl}\\x{FFFD}:]*+:[^\\p{Cntrl}\\x{FFFD}]*+");

  /** A password may hold an unescaped {@code @}, so it goes on to the last one before the host. */
  private static final Pattern IN_URL =
      Pattern.compile(
          "://([^/\\s:@]{0,100}+):([^/\\s@]{1,200}+(?:@[^/\\s@?#,;\"']{0,100}+(?=@)){0,4})@");

  /** A key that was cut short has no last line. */
  private static final Pattern PRIVATE_KEY =
      Pattern.compile(
          "-----BEGIN [A-Z0-9 ]{0,20}PRIVATE KEY(?: BLOCK)?-----"
              + "(?:[\\w\\s+/=:,.()\\\\]|-(?!-)){16,}+(?:-----END [A-Z0-9 ]{1,40}+-----)?");

  private SecretShapes() {}

  static void find(String text, Findings findings) {
    findCredentials(text, findings);
    CardNumbers.find(text, findings);
  }

  /** Leaves out card numbers, because some services give their users ids that look like them. */
  static void findCredentials(String text, Findings findings) {
    if (text.indexOf('@') >= 0 && text.contains("://")) {
      findInUrls(text, findings);
    }
    if (text.contains("-----BEGIN ")) {
      PRIVATE_KEY.matcher(text).results().forEach(key -> findings.hide(key.start(), key.end()));
    }
    findWebTokens(text, findings);
    findBearerTokens(text, findings);
    findBasicCredentials(text, findings);
  }

  private static void findInUrls(String text, Findings findings) {
    for (Matcher url = IN_URL.matcher(text); url.find(); ) {
      findings.hide(url.start(2), url.end(2));
      // A default such as postgres:postgres is a word that the event also uses harmlessly.
      if (!url.group(1).equals(url.group(2))) {
        findings.spread(url.start(2), url.end(2));
      }
    }
  }

  /** A JWT starts with the base 64 of a JSON object, and has up to five parts. */
  private static void findWebTokens(String text, Findings findings) {
    for (int start = text.indexOf("eyJ"), end; start >= 0; start = text.indexOf("eyJ", end)) {
      int endOfHeader = endOfRun(text, start, BASE64_URL);
      end = endOfHeader;
      // A name such as SurveyJsonReader.read holds the same three letters.
      boolean startsWord =
          !Chars.LETTER.matches(at(text, start - 1))
              || at(text, start - 2) == '\\'
              || at(text, start - 3) == '%';
      if (startsWord && end - start >= MIN_TOKEN_CHARS) {
        while (at(text, end) == '.' && BASE64_URL.matches(at(text, afterDots(text, end)))) {
          end = endOfRun(text, afterDots(text, end), BASE64_URL);
        }
        if (end > endOfHeader) {
          findings.hide(start, end);
        }
      }
    }
  }

  /** An encrypted token may have an empty part. */
  private static int afterDots(String text, int dot) {
    return at(text, dot + 1) == '.' ? dot + 2 : dot + 1;
  }

  private static void findBearerTokens(String text, Findings findings) {
    for (int at = text.indexOf("earer "); at >= 0; at = text.indexOf("earer ", at + 1)) {
      int start = at + "earer ".length();
      int end = endOfRun(text, start, TOKEN);
      if (Chars.isAt(text, at - 1, "Bb") && end - start >= MIN_TOKEN_CHARS) {
        String token = text.substring(start, end);
        if (!Prose.isPlainWord(token)) {
          findings.hideAndSpread(start, end);
        } else if (at(text, at - 1) == 'B' && !Prose.isCommonWord(Text.lower(token))) {
          findings.hide(start, end);
        }
      }
    }
  }

  private static void findBasicCredentials(String text, Findings findings) {
    for (int at = text.indexOf("Basic "); at >= 0; at = text.indexOf("Basic ", at + 1)) {
      int start = at + "Basic ".length();
      String token = text.substring(start, endOfRun(text, start, BASE64));
      if (token.length() >= MIN_TOKEN_CHARS
          && BaseEncoding.base64().canDecode(token)
          && USER_AND_PASSWORD
              .matcher(new String(BaseEncoding.base64().decode(token), UTF_8))
              .matches()) {
        findings.hideAndSpread(start, start + token.length());
      }
    }
  }
}
