package dev.stackroll.protocol.secrets;

import static dev.stackroll.protocol.secrets.Chars.DIGIT;
import static dev.stackroll.protocol.secrets.Chars.LETTER_OR_DIGIT;
import static dev.stackroll.protocol.secrets.Chars.at;

import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Finds the numbers of payment cards. One number in ten passes the Luhn check, so a card must also
 * have an issuer's prefix and that issuer's length.
 */
public final class CardNumbers {
  static final int MIN_DIGITS = 14;

  /** Ungrouped numbers of 19 digits are left out, because 64-bit ids look just like them. */
  private static final Pattern WRITTEN =
      Pattern.compile("\\d{14,16}|\\d{4}([ +-])(?:\\d{4}\\1\\d{4}\\1\\d{4}|\\d{6}\\1\\d{4,5})");

  private static final Pattern WRITTEN_LONG = Pattern.compile("\\d{4}([ -])(?:\\d{4}\\1){3}\\d{3}");

  private static final Pattern ISSUED =
      Pattern.compile(
          String.join(
              "|",
              "(?:4\\d|62|65)\\d{14}(?:\\d{3})?", // Visa, UnionPay and Discover
              "(?:6011|64[4-9]\\d)\\d{12}", // Discover
              "(?:5[1-5]\\d\\d|222[1-9]|22[3-9]\\d|2[3-6]\\d\\d|27[01]\\d|2720)\\d{12}", // Mastercard
              "3[47]\\d{13}", // American Express
              "35(?:2[89]|[3-8]\\d)\\d{12}", // JCB
              "3(?:0[0-5]|[68]\\d)\\d{11}")); // Diners Club

  private CardNumbers() {}

  public static boolean isOne(long number) {
    return number >= 10_000_000_000_000L && isOne(Long.toString(number));
  }

  private static boolean isOne(String digits) {
    return passesLuhn(digits) && ISSUED.matcher(digits).matches();
  }

  static void find(String text, Findings findings) {
    for (int i = 0; i <= text.length() - MIN_DIGITS; i++) {
      if (DIGIT.matches(text.charAt(i))) {
        int end = Chars.endOfRun(text, i, DIGIT);
        if ((end - i == 4 || end - i >= MIN_DIGITS) && !goesOn(text, i - 1, -1)) {
          check(WRITTEN, text, i, findings);
          check(WRITTEN_LONG, text, i, findings);
        }
        i = end;
      }
    }
  }

  private static void check(Pattern form, String text, int start, Findings findings) {
    Matcher written = form.matcher(text).region(start, text.length());
    if (written.lookingAt()
        && !goesOn(text, written.end(), 1)
        && isOne(DIGIT.retainFrom(written.group()))) {
      findings.hide(start, written.end());
    }
  }

  /** Whether the digits beside this position belong to a longer id or to a fraction. */
  private static boolean goesOn(String text, int index, int direction) {
    return LETTER_OR_DIGIT.matches(at(text, index))
        || (Chars.isAt(text, index, ".-") && DIGIT.matches(at(text, index + direction)));
  }

  private static boolean passesLuhn(String digits) {
    int sum = 0;
    for (int i = 0; i < digits.length(); i++) {
      int weighed = (digits.charAt(digits.length() - 1 - i) - '0') * (1 + i % 2);
      sum += weighed / 10 + weighed % 10;
    }
    return sum % 10 == 0;
  }
}
