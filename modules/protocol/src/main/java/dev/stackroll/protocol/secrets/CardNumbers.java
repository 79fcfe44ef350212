package dev.stackroll.protocol.secrets;

import static dev.stackroll.protocol.secrets.CharScanning.DIGIT;
import static dev.stackroll.protocol.secrets.CharScanning.LETTER_OR_DIGIT;
import static dev.stackroll.protocol.secrets.CharScanning.charAt;
import static dev.stackroll.protocol.secrets.CharScanning.isAnyOfAt;

import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Finds the numbers of payment cards. One number in ten passes the Luhn check, so a card must also
 * have an issuer's prefix and that issuer's length.
 */
public final class CardNumbers {
  static final int MIN_DIGITS = 14;

  /** Ungrouped numbers of 19 digits are left out, because 64-bit ids look just like them. */
  private static final Pattern USUAL_FORM =
      Pattern.compile("\\d{14,16}|\\d{4}([ +-])(?:\\d{4}\\1\\d{4}\\1\\d{4}|\\d{6}\\1\\d{4,5})");

  private static final Pattern NINETEEN_DIGIT_FORM =
      Pattern.compile("\\d{4}([ -])(?:\\d{4}\\1){3}\\d{3}");

  private static final Pattern ISSUER_PREFIX_AND_LENGTH =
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

  public static boolean isCardNumber(long number) {
    return number >= 10_000_000_000_000L && isCardNumber(Long.toString(number));
  }

  private static boolean isCardNumber(String digits) {
    return passesLuhn(digits) && ISSUER_PREFIX_AND_LENGTH.matcher(digits).matches();
  }

  static void find(String text, SecretSpans spans) {
    for (int i = 0; i <= text.length() - MIN_DIGITS; i++) {
      if (DIGIT.matches(text.charAt(i))) {
        int end = CharScanning.endOfRun(text, i, DIGIT);
        if ((end - i == 4 || end - i >= MIN_DIGITS) && !continuesAt(text, i - 1, -1)) {
          hideIfCardNumber(USUAL_FORM, text, i, spans);
          hideIfCardNumber(NINETEEN_DIGIT_FORM, text, i, spans);
        }
        i = end;
      }
    }
  }

  private static void hideIfCardNumber(Pattern form, String text, int start, SecretSpans spans) {
    Matcher written = form.matcher(text).region(start, text.length());
    if (written.lookingAt()
        && !continuesAt(text, written.end(), 1)
        && isCardNumber(DIGIT.retainFrom(written.group()))) {
      spans.hide(start, written.end());
    }
  }

  /** Digits that continue here belong to a longer id or to a fraction, and not to a card. */
  private static boolean continuesAt(String text, int index, int direction) {
    return LETTER_OR_DIGIT.matches(charAt(text, index))
        || (isAnyOfAt(text, index, ".-") && DIGIT.matches(charAt(text, index + direction)));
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
