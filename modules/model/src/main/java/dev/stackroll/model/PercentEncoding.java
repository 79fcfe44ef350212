package dev.stackroll.model;

import java.util.regex.Pattern;

/** Makes the names and values of a URL's query readable, without losing any of their bytes. */
public final class PercentEncoding {
  private static final Pattern ESCAPE = Pattern.compile("%\\p{XDigit}{2}");
  private static final Pattern STRAY_SIGN = Pattern.compile("%(?!\\p{XDigit}{2})");

  private PercentEncoding() {}

  public static boolean isUsedIn(String text) {
    return text.indexOf('%') >= 0 && ESCAPE.matcher(text).find();
  }

  /** A text stays encoded if its bytes are not UTF-8, or could not be stored. */
  public static String decode(String text) {
    if (text.indexOf('%') < 0) {
      return text.replace('+', ' ');
    }
    String decoded = Text.storable(Text.urlDecode(STRAY_SIGN.matcher(text).replaceAll("%25")));
    return decoded.indexOf(Text.REPLACEMENT) < 0 ? decoded : text;
  }
}
