package dev.stackroll.protocol.secrets;

import com.google.common.base.Splitter;
import dev.stackroll.model.Text;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;

/** Tells a sentence such as "Invalid token: expired" from a key and its value, by its words. */
final class ProseWords {
  /** These say that something went wrong, in a sentence or in an error code. */
  private static final Set<String> ERROR_WORDS =
      Text.wordSet(
          """
          bad blank can't cannot denied disabled doesn't empty err error exceeded exception expired
          failed failure forbidden illegal incorrect invalid locked malformed mismatch missing must
          not rejected required revoked should timeout too unable unauthorized unavailable
          unexpected unknown unrecognized unsupported weak wrong
          """);

  /** Messages also say these about a secret, and languages print some in place of one. */
  private static final Set<String> COMMON_WORDS =
      Text.wordSet(
          """
          a access an and at authentication authorization await can changed check connection context
          could credentials does enabled eof expected false field got has input is it login logout
          may minimum new nil no none null ok open optional or permission please raise redacted
          refresh request reset return signature str string success that the this timed token true
          undefined unset user valid value was yes you your
          """);

  /** These are also ordinary nouns, and their secrets are made by machines and are never words. */
  private static final Set<String> SECRET_NOUNS =
      Text.wordSet("token auth jwt cookie cookies credential credentials authorization");

  private static final Set<String> BEFORE_PARSER_TOKEN =
      Text.wordSet("unexpected expected unrecognized illegal");

  private static final Pattern PLAIN_WORD =
      Pattern.compile("[A-Za-z][a-z]{0,13}+(?:'t)?|[A-Z]{1,14}+");

  private static final Pattern PLAIN_WORDS =
      Pattern.compile("[A-Za-z][a-z]{0,13}+(?:[ _-][A-Za-z][a-z]{0,13}+){0,7}+");

  /** A validator's sentence starts with its field, or leaves that out and starts with a verb. */
  private static final Pattern VALIDATED_FIELD =
      Pattern.compile("(?i)\\W?(?:passwords?|size|length)\\W?");

  private static final Set<String> VERBS = Text.wordSet("is has does");

  private ProseWords() {}

  static boolean isPlainWord(String text) {
    return PLAIN_WORD.matcher(text).matches();
  }

  static boolean isCommonWord(String text) {
    return COMMON_WORDS.contains(Text.lower(text)) || isErrorWord(text);
  }

  static boolean isErrorWord(String text) {
    return ERROR_WORDS.contains(Text.lower(text));
  }

  /** A label is a few ordinary words, such as {@code anonymous} or {@code acme-corp}. */
  static boolean isPlainLabel(String text) {
    return PLAIN_WORDS.matcher(text).matches();
  }

  /** What a validator says of a field, such as "is too short", is not a passphrase. */
  static boolean isValidationMessage(String text) {
    List<String> words = Splitter.on(' ').splitToList(text);
    String first = words.get(0);
    return VERBS.contains(first)
        || ((isCommonWord(first) || VALIDATED_FIELD.matcher(first).matches())
            && words.stream().anyMatch(ProseWords::isErrorWord));
  }

  static boolean isSecretNoun(String key) {
    return SECRET_NOUNS.contains(Text.lower(key));
  }

  static boolean namesParserToken(String wordBefore, String key) {
    return key.equalsIgnoreCase("token") && BEFORE_PARSER_TOKEN.contains(Text.lower(wordBefore));
  }
}
