package dev.stackroll.search.schema;

import dev.stackroll.model.Text;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Makes index terms of whole values. */
public final class Terms {
  /** Joins a column's values in ES|QL. No {@linkplain Text#storable storable} text has it. */
  public static final char VALUE_SEPARATOR = '\0';

  /** At three bytes a character, this stays under Lucene's limit of 32,766 bytes a term. */
  static final int MAX_LENGTH = 8_192;

  /** Matches the place in front of each segment of a release that is a number. */
  public static final Pattern BEFORE_RELEASE_NUMBER =
      Pattern.compile("(?<![^.])(?=\\d+(?![^.+ -]))");

  /** Matches the zeros in front of a release's numbers. */
  public static final Pattern PADDING =
      Pattern.compile(BEFORE_RELEASE_NUMBER.pattern() + "0+(?=\\d)");

  private Terms() {}

  /**
   * Folds to lower case one character at a time, so that part of a text folds as it does in the
   * whole.
   */
  public static String fold(String text) {
    StringBuilder folded = new StringBuilder(text.length());
    for (int i = 0; i < text.length(); ) {
      int codePoint = text.codePointAt(i);
      folded.appendCodePoint(fold(codePoint));
      i += Character.charCount(codePoint);
    }
    return folded.toString();
  }

  public static int fold(int codePoint) {
    // It goes through upper case, so that both Greek sigmas become one.
    return Character.toLowerCase(codePoint < 0x80 ? codePoint : Character.toUpperCase(codePoint));
  }

  static Stream<String> spellingsOfRelease(String release) {
    return Stream.of(release, unpaddedRelease(release)).distinct();
  }

  /** Drops the zeros that pad a release's numbers, so that {@code 01.02} is {@code 1.2}. */
  public static String unpaddedRelease(String release) {
    return PADDING.matcher(release).replaceAll("");
  }
}
