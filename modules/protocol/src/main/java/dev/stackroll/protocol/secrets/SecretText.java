package dev.stackroll.protocol.secrets;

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

  private final SecretKeys keys;
  private final List<com.google.re2j.Pattern> patterns;

  public SecretText(SecretKeys keys, List<com.google.re2j.Pattern> patterns) {
    this.keys = keys;
    this.patterns = patterns;
  }

  /** {@code secrets} is told each value that should not stand elsewhere in the event either. */
  public String filter(String text, Consumer<String> secrets) {
    return filter(text, false, secrets);
  }

  /** The same for source code and names, where a word after a secret key is seldom its value. */
  public String filterCode(String text, Consumer<String> secrets) {
    return filter(text, true, secrets);
  }

  private String filter(String sent, boolean isCode, Consumer<String> secrets) {
    String text = sent;
    for (int round = 0; round < MAX_ROUNDS; round++) {
      String filtered = filterOnce(UrlSecrets.withoutSessionId(text, secrets), isCode, secrets);
      if (filtered.equals(text)) {
        return text;
      }
      text = filtered;
    }
    return FILTERED;
  }

  private String filterOnce(String text, boolean isCode, Consumer<String> secrets) {
    var findings = new Findings(text, secrets);
    new SecretPairs(keys, text, isCode, findings).find();
    SecretShapes.find(text, findings);
    findPatterns(text, findings);
    return findings.filtered();
  }

  /** Applies the project's own patterns, and no other rule. */
  public String filterByPatterns(String text) {
    var findings = new Findings(text, secret -> {});
    findPatterns(text, findings);
    return findings.filtered();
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
