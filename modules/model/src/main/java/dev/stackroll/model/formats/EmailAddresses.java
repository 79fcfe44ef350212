package dev.stackroll.model.formats;

import java.util.regex.Pattern;

/** Keeps e-mail addresses out of what outlives an event, such as a stack's title. */
public final class EmailAddresses {
  private static final String MASK = "[email]";

  /** Some scripts put no space between words, so their letters would draw in a whole sentence. */
  private static final String LETTER =
      "[\\p{L}&&[^\\p{IsHan}\\p{IsHiragana}\\p{IsKatakana}\\p{IsHangul}\\p{IsThai}]]";

  /** A signature has {@code #} for each word with a digit, and {@code _} for a minified one. */
  private static final String LABEL_CHAR = "[\\w#\\-" + LETTER + "]";

  private static final String NAME_CHAR = "[.+%" + LABEL_CHAR + "]";

  /** These end the name of a file, as in {@code logo@2x.png} or the frame {@code pay@cart.js}. */
  private static final String EXTENSIONS =
      "[cm]?js|jsx|tsx?|css|map|json|html|vue|svelte|png|jpe?g|gif|svg|webp|php|java|rb|service";

  /** This leaves out {@code git@github.com}, and a version as in {@code shop@2.0.0-rc.final}. */
  private static final String NAME_AND_AT =
      "(?<!%1$s)(?!git@)%1$s{1,256}?(?:'%1$s{1,64}?)?(?:@|%%40)(?!v?\\d++\\.\\d)"
          .formatted(NAME_CHAR);

  private static final Pattern ADDRESS =
      Pattern.compile(
          "%s(?:%s{1,63}+\\.){1,8}(?!(?:%4$s)\\b)%3$s{2,63}+(?!\\.(?:%4$s)\\b)"
              .formatted(NAME_AND_AT, LABEL_CHAR, LETTER, EXTENSIONS));

  private static final Pattern TRUNCATED_ADDRESS =
      Pattern.compile(NAME_AND_AT + NAME_CHAR + "{0,255}+(?=…|\\z)");

  private EmailAddresses() {}

  public static String mask(String text) {
    return mayContainAddress(text) ? ADDRESS.matcher(text).replaceAll(MASK) : text;
  }

  /** Masks a text that was truncated, perhaps in the middle of an address. */
  public static String maskInTruncated(String text) {
    return mayContainAddress(text) ? TRUNCATED_ADDRESS.matcher(mask(text)).replaceAll(MASK) : text;
  }

  /** This is as much as can be asked of an address that an application gives for its user. */
  public static boolean hasNameAndDomain(String text) {
    int at = text.lastIndexOf('@');
    return at > 0 && at < text.length() - 1;
  }

  public static boolean mayContainAddress(String text) {
    return text.indexOf('@') >= 0 || text.contains("%40");
  }
}
