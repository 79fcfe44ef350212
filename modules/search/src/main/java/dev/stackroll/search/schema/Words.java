package dev.stackroll.search.schema;

import dev.stackroll.model.Text;

/** Splits text into words: runs of letters and digits, in lower case. */
public final class Words {
  /** Elasticsearch's tokenizer would split a word past 255 characters. */
  private static final int MAX_WORD_LENGTH = 250;

  private Words() {}

  /** Gives the words of the text, joined by single spaces. */
  public static String of(String text) {
    StringBuilder words = new StringBuilder(text.length());
    int wordLength = 0;
    for (int i = 0; i < text.length(); ) {
      int codePoint = text.codePointAt(i);
      i += Character.charCount(codePoint);
      boolean alone = standsAlone(codePoint);
      if (alone || isWordPart(codePoint)) {
        if (alone || wordLength >= MAX_WORD_LENGTH) {
          wordLength = 0;
        }
        if (wordLength == 0 && !words.isEmpty()) {
          words.append(' ');
        }
        words.appendCodePoint(Terms.fold(codePoint));
        wordLength = alone ? 0 : wordLength + Character.charCount(codePoint);
      } else {
        wordLength = 0;
      }
    }
    return Text.truncate(words.toString(), Terms.MAX_LENGTH).stripTrailing();
  }

  public static boolean isWordPart(int codePoint) {
    return Character.isLetterOrDigit(codePoint) || (codePoint >= 0x80 && isMark(codePoint));
  }

  /** Emoji, and the characters of scripts written without spaces, are each a word. */
  public static boolean standsAlone(int codePoint) {
    if (codePoint < 0x0E00) {
      return false;
    }
    return switch (Character.UnicodeScript.of(codePoint)) {
      case HAN, HIRAGANA, KATAKANA, THAI, LAO, KHMER, MYANMAR -> isWordPart(codePoint);
      default ->
          Character.getType(codePoint) == Character.OTHER_SYMBOL && codePoint != Text.REPLACEMENT;
    };
  }

  private static boolean isMark(int codePoint) {
    int type = Character.getType(codePoint);
    boolean choosesEmojiStyle = codePoint >= 0xFE00 && codePoint <= 0xFE0F;
    return !choosesEmojiStyle
        && (type == Character.NON_SPACING_MARK || type == Character.COMBINING_SPACING_MARK);
  }
}
