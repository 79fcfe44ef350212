package dev.stackroll.protocol.secrets;

import com.google.common.base.CharMatcher;
import dev.stackroll.model.Text;
import java.util.List;
import java.util.function.Consumer;

/** Filters the secrets in a text. Filtering the result again changes nothing. Thread-safe. */
public final class SecretText {
  public static final String FILTERED = "[Filtered]";

  /** A replacement can bring a new match to light. A text that never settles is filtered whole. */
  private static final int MAX_ROUNDS = 6;

  /** How far a secret is looked for on each side of a cut. It covers a URL's user and password. */
  private static final int CHARS_AROUND_CUT = 512;

  private static final CharMatcher IN_PLAIN_NAME = Chars.letterOrDigitOr("._-/");

  private final SecretKeys keys;
  private final List<com.google.re2j.Pattern> patterns;

  public SecretText(SecretKeys keys, List<com.google.re2j.Pattern> patterns) {
    this.keys = keys;
    this.patterns = patterns;
  }

  /** {@code secrets} is told each value that should not stand elsewhere in the event either. */
  public String filter(String text, Consumer<String> secrets) {
    return filter(text, TextKind.MESSAGE, secrets);
  }

  /** The same for a text of any kind. */
  public String filter(String sent, TextKind kind, Consumer<String> secrets) {
    if (patterns.isEmpty() && isPlainName(sent)) {
      return sent;
    }
    String text = sent;
    for (int round = 0; round < MAX_ROUNDS; round++) {
      String kept = kind == TextKind.IDENTITY ? text : UrlSecrets.withoutSessionId(text, secrets);
      String filtered = find(kept, kind, secrets).filtered();
      if (filtered.equals(text)) {
        return text;
      }
      text = filtered;
    }
    return FILTERED;
  }

  /**
   * Most texts of an event are names and ids. With no separator, these can only be secret as a card
   * number or a web token.
   */
  private static boolean isPlainName(String text) {
    int digits = 0;
    for (int i = 0; i < text.length(); i++) {
      char c = text.charAt(i);
      if (!IN_PLAIN_NAME.matches(c)) {
        return false;
      }
      digits += Chars.DIGIT.matches(c) ? 1 : 0;
    }
    return digits < CardNumbers.MIN_DIGITS && !text.contains("eyJ");
  }

  /** The parts that filtering hides in a message, however short they are. */
  public List<String> hiddenParts(String message, Consumer<String> secrets) {
    return find(message, TextKind.MESSAGE, secrets).hiddenParts();
  }

  private Findings find(String text, TextKind kind, Consumer<String> secrets) {
    var findings = new Findings(text, secrets);
    new SecretPairs(keys, text, kind, findings).find();
    if (kind == TextKind.IDENTITY) {
      SecretShapes.findCredentials(text, findings);
    } else {
      SecretShapes.find(text, findings);
    }
    findPatterns(text, findings);
    return findings;
  }

  private void findPatterns(String text, Findings findings) {
    for (com.google.re2j.Pattern pattern : patterns) {
      for (var match = pattern.matcher(text); match.find(); ) {
        findings.hide(match.start(), match.end());
      }
    }
  }

  /**
   * As {@link Text#cut}, but it ends before a secret that it would split. The first part of a card
   * number or of a URL's password could not be recognised afterwards.
   */
  public static String cut(String text, int maxLength) {
    if (text.length() <= maxLength) {
      return text;
    }
    int from = Math.max(0, maxLength - CHARS_AROUND_CUT);
    String around = text.substring(from, Math.min(text.length(), maxLength + CHARS_AROUND_CUT));
    var findings = new Findings(around, secret -> {});
    SecretShapes.find(around, findings);
    return Text.cut(text, from + findings.startOfPartAt(maxLength - from));
  }
}
