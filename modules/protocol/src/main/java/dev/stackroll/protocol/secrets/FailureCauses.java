package dev.stackroll.protocol.secrets;

import java.util.regex.Pattern;

/**
 * Tells the cause in "Failed to reset password: database is locked" from the value in "Login
 * failed, password: swordfish". In doubt it is a value, because a leak is worse than a lost word.
 */
final class FailureCauses {
  /** Only this much is read on each side of a pair, so that the search stays linear. */
  private static final int MAX_CLAUSE_CHARS = 80;

  /**
   * This matches when the key is the object of a verb that failed. It does not after a preposition,
   * a user's name or a verb of signing in, as in "Failed to connect with password".
   */
  private static final Pattern FAILED_ACTION =
      Pattern.compile(
          "(?i)\\b(?:(?:failed|unable) to|could ?n[o']t|can ?not|can't"
              + "|(?:error|exception|failed|failure)(?: while| when)?(?= [a-z]+ing ))"
              + " (?!auth|log|sign(?:ing)? ?in|connect|bind|us(?:e|ing) )[a-z]++"
              + "(?: (?!(?:with|using|for|by|as|via|from|to|and|user [a-z']++) )[a-z']++){0,3} \\z");

  /** These open a cause: a Go package's name, a vendor's code, an HTTP status, a kind of error. */
  private static final Pattern CAUSE_OPENING =
      Pattern.compile(
          "(?:[a-z/]{2,20}+|asn1|oauth2|x509|[A-Z]{2,6}+-?\\d{5,7}+): "
              + "|[45]\\d\\d [A-Z][a-z]|[A-Z][a-z]++ Error\\b");

  /** Amazon's clients open a cause with a code such as {@code NoCredentialProviders}. */
  private static final Pattern CAMEL_CASE_OPENING = Pattern.compile("(?:[A-Z][a-z]++){2,}+: ");

  /** A preposition or another pair goes on with the first sentence, and starts no new one. */
  private static final Pattern NEW_SENTENCE =
      Pattern.compile(
          "[A-Za-z][a-z]*+ (?:\"[^\"]*+\" )?(?!(?:after|against|and|as|at|because|but|by|due|for|from|in|of|on|or|to"
              + "|using|via|when|while|with)\\b)[a-z']++(?![\\w=]|:\\S|: \\S++$)");

  /** A word that is judged like this may be the secret itself, as in "hunter is too short". */
  private static final Pattern VERDICT_ON_VALUE =
      Pattern.compile(
          "\\S++ (?:[a-z']++ ){0,3}(?:wrong|incorrect|invalid|valid|rejected|refused|accepted|weak|short"
              + "|long|common|match|meet|must|should|contains?|used)\\b");

  /** A validator states its rule for the field or for its size. */
  private static final Pattern VALIDATION_RULE =
      Pattern.compile("(?i)(?:size|length|password) (?:must|should|cannot) ");

  private static final Pattern NEXT_WORD = Pattern.compile(" [a-z][A-Za-z]*+(?![:=])");

  private FailureCauses() {}

  /** Tells whether the word between the positions starts a cause, and is not the key's value. */
  static boolean startsCause(String text, KeyInText key, int start, int end) {
    String word = text.substring(start, end);
    if (key.quoted() && !key.endsPath(text)) {
      // A sentence may quote a name that only holds a secret word, such as that of a program.
      return !key.sensitivity().namesSecret()
          && ProseWords.isPlainWord(word)
          && hasNextWord(text, end);
    }
    if (key.isSecretNoun() && isRemarkOnNoun(text, key, word, end)) {
      return true;
    }
    if (start < 2 || !text.startsWith(": ", start - 2)) {
      return false;
    }
    String clause = text.substring(start, Math.min(text.length(), start + MAX_CLAUSE_CHARS));
    if (VALIDATION_RULE.matcher(clause).lookingAt()) {
      return true;
    }
    if (!key.endsPath(text) && !followsFailedAction(text, key)) {
      return false;
    }
    if (key.isSecretNoun()) {
      return ProseWords.isPlainWord(word)
          || ErrorNames.isSpelledAsCode(word)
          || CAUSE_OPENING.matcher(clause).lookingAt()
          || CAMEL_CASE_OPENING.matcher(clause).lookingAt();
    }
    return ErrorNames.isErrorName(word)
        || ((CAUSE_OPENING.matcher(clause).lookingAt()
                || (ProseWords.isPlainWord(word) && NEW_SENTENCE.matcher(clause).lookingAt()))
            && !VERDICT_ON_VALUE.matcher(clause).lookingAt());
  }

  /**
   * The secret under a noun such as {@code token} is made by a machine, so it is never a status, an
   * error's name or a plain word.
   */
  private static boolean isRemarkOnNoun(String text, KeyInText key, String word, int end) {
    boolean isPortOrStatus = word.length() <= 5 && CharScanning.DIGIT.matchesAllOf(word);
    return isPortOrStatus
        || ErrorNames.isErrorName(word)
        || (ProseWords.isPlainWord(word)
            && (ProseWords.isCommonWord(key.wordBefore(text)) || hasNextWord(text, end)));
  }

  private static boolean hasNextWord(String text, int end) {
    return NEXT_WORD.matcher(text).region(end, text.length()).lookingAt();
  }

  private static boolean followsFailedAction(String text, KeyInText key) {
    return CharScanning.charAt(text, key.start() - 1) == ' '
        && FAILED_ACTION
            .matcher(text.substring(Math.max(0, key.start() - MAX_CLAUSE_CHARS), key.start()))
            .find();
  }
}
