package dev.stackroll.model.formats;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.stackroll.model.Text;
import java.net.URLDecoder;
import java.util.regex.Pattern;

/** Makes the parts of a URL readable. */
public final class PercentEncoding {
  private static final Pattern ESCAPE = Pattern.compile("%\\p{XDigit}{2}");
  private static final Pattern STRAY_SIGN = Pattern.compile("%(?!\\p{XDigit}{2})");

  private PercentEncoding() {}

  public static boolean isUsedIn(String text) {
    return text.indexOf('%') >= 0 && ESCAPE.matcher(text).find();
  }

  /**
   * Decodes a name or a value of a query. It stays encoded if its bytes are not UTF-8, or could not
   * be stored.
   */
  public static String decode(String text) {
    if (text.indexOf('%') < 0) {
      return text.replace('+', ' ');
    }
    String decoded = Text.storable(decodeIfWellFormed(STRAY_SIGN.matcher(text).replaceAll("%25")));
    return decoded.indexOf(Text.REPLACEMENT) < 0 ? decoded : text;
  }

  /** Decodes a name or a value of a query. One with a stray percent sign stays as it is. */
  public static String decodeIfWellFormed(String text) {
    try {
      return text.indexOf('%') < 0 && text.indexOf('+') < 0 ? text : URLDecoder.decode(text, UTF_8);
    } catch (IllegalArgumentException strayPercentSign) {
      return text;
    }
  }

  /** Outside a query, a plus sign stands for itself and not for a space. */
  public static String decodePath(String text) {
    if (text.indexOf('%') < 0) {
      return text;
    }
    String escaped = text.replace("+", "%2B");
    String decoded = decodeIfWellFormed(escaped);
    return decoded.equals(escaped) ? text : decoded;
  }
}
