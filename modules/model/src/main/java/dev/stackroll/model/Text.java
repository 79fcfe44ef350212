package dev.stackroll.model;

import com.google.common.base.CharMatcher;
import com.google.common.base.Splitter;
import java.text.Normalizer;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.stream.Stream;

/** Makes any text safe to store, to compare and to show. */
public final class Text {
  public static final char REPLACEMENT = '\uFFFD';

  private static final int QUOTED_LENGTH = 80;

  private Text() {}

  /** Replaces NUL, which PostgreSQL refuses, and lone surrogates, which UTF-8 cannot carry. */
  public static String storable(String text) {
    StringBuilder mended = null;
    for (int i = 0; i < text.length(); ) {
      int codePoint = text.codePointAt(i);
      if (codePoint == 0
          || (codePoint >= Character.MIN_SURROGATE && codePoint <= Character.MAX_SURROGATE)) {
        if (mended == null) {
          mended = new StringBuilder(text);
        }
        mended.setCharAt(i, REPLACEMENT);
      }
      i += Character.charCount(codePoint);
    }
    return mended == null ? text : mended.toString();
  }

  /** Keeps at most {@code maxLength} UTF-16 units, and never ends inside a surrogate pair. */
  public static String truncate(String text, int maxLength) {
    if (text.length() <= maxLength) {
      return text;
    }
    boolean splitsPair = maxLength > 0 && Character.isHighSurrogate(text.charAt(maxLength - 1));
    return text.substring(0, splitsPair ? maxLength - 1 : maxLength);
  }

  public static String lower(String text) {
    return text.toLowerCase(Locale.ROOT);
  }

  /** Joins letters with their accents, which Unicode lets a sender write as one or as two. */
  public static String composed(String text) {
    return Normalizer.normalize(text, Normalizer.Form.NFC);
  }

  public static String decomposed(String text) {
    return Normalizer.normalize(text, Normalizer.Form.NFD);
  }

  /** Lists the forms of a name that may be stored. The first release did not join accents. */
  public static List<String> accentForms(String name) {
    return Stream.of(composed(name), decomposed(name)).distinct().toList();
  }

  /** Splits a list of words at its spaces and line breaks. */
  public static List<String> words(String spaced) {
    return Splitter.on(CharMatcher.whitespace()).omitEmptyStrings().splitToList(spaced);
  }

  public static Set<String> wordSet(String spaced) {
    return Set.copyOf(words(spaced));
  }

  /** Shortens and quotes a user's text for an error message. */
  public static String quoted(String text) {
    String shown = truncate(text, QUOTED_LENGTH);
    return "'" + storable(shown) + (shown.length() < text.length() ? "…'" : "'");
  }

  /** Quotes a text as the filter language does. */
  public static String filterPhrase(String text) {
    return '"' + text.replace("\\", "\\\\").replace("\"", "\\\"") + '"';
  }

  /** This and its two siblings run many times for each event, where a stream would be costly. */
  public static boolean containsAny(String text, List<String> parts) {
    for (String part : parts) {
      if (text.contains(part)) {
        return true;
      }
    }
    return false;
  }

  public static boolean startsWithAny(String text, List<String> starts) {
    for (String start : starts) {
      if (text.startsWith(start)) {
        return true;
      }
    }
    return false;
  }

  public static boolean endsWithAny(String text, List<String> endings) {
    for (String ending : endings) {
      if (text.endsWith(ending)) {
        return true;
      }
    }
    return false;
  }
}
