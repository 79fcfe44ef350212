package dev.stackroll.protocol.secrets;

import com.google.common.base.Splitter;
import com.google.common.collect.ImmutableSet;
import dev.stackroll.model.Text;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;

/** Tells a sentence such as "Invalid token: expired" from a key with its value. */
final class Prose {
  /** These say that something went wrong, in a sentence or in an error code. */
  private static final Set<String> FAULT_WORDS =
      words(
          """
          bad blank can't cannot denied disabled doesn't empty err error exceeded exception expired
          failed failure forbidden illegal incorrect invalid locked malformed mismatch missing must
          not rejected required revoked should timeout too unable unauthorized unavailable
          unexpected unknown unrecognized unsupported weak wrong
          """);

  /** What else messages say about a secret, and what languages print in place of one. */
  private static final Set<String> COMMON_WORDS =
      words(
          """
          a access an and at authentication authorization await can changed check connection context
          could credentials does enabled eof expected false field got has input is it login logout
          may minimum new nil no none null ok open optional or permission please raise redacted
          refresh request reset return signature str string success that the this timed token true
          undefined unset user valid value was yes you your
          """);

  /** These are also ordinary nouns, and their secrets are made by machines and are never words. */
  private static final Set<String> NOUNS =
      words("token auth jwt cookie cookies credential credentials authorization");

  /** After these, a token is a parser's. */
  private static final Set<String> OF_PARSERS = words("unexpected expected unrecognized illegal");

  private static final Pattern PLAIN_WORD =
      Pattern.compile("[A-Za-z][a-z]{0,13}+(?:'t)?|[A-Z]{1,14}+");

  private static final Pattern PLAIN_WORDS =
      Pattern.compile("[A-Za-z][a-z]{0,13}+(?:[ _-][A-Za-z][a-z]{0,13}+){0,7}+");

  /**
   * A validator's sentence starts with its field, or leaves the field out and starts with a verb.
   */
  private static final Pattern FIELD = Pattern.compile("(?i)\\W?(?:passwords?|size|length)\\W?");

  private static final Set<String> VERBS = words("is has does");

  private Prose() {}

  static boolean isPlainWord(String text) {
    return PLAIN_WORD.matcher(text).matches();
  }

  static boolean isCommonWord(String text) {
    return COMMON_WORDS.contains(Text.lower(text)) || isFaultWord(text);
  }

  static boolean isFaultWord(String text) {
    return FAULT_WORDS.contains(Text.lower(text));
  }

  /** Whether it is a label such as {@code anonymous} or {@code acme-corp}. */
  static boolean isPlainWords(String text) {
    return PLAIN_WORDS.matcher(text).matches();
  }

  /** Whether it is what a validator says of a field, such as "is too short", and no passphrase. */
  static boolean isComplaint(String text) {
    List<String> words = Splitter.on(' ').splitToList(text);
    String first = words.get(0);
    return VERBS.contains(first)
        || ((isCommonWord(first) || FIELD.matcher(first).matches())
            && words.stream().anyMatch(Prose::isFaultWord));
  }

  static boolean isNoun(String key) {
    return NOUNS.contains(Text.lower(key));
  }

  static boolean namesParserToken(String wordBefore, String key) {
    return key.equalsIgnoreCase("token") && OF_PARSERS.contains(Text.lower(wordBefore));
  }

  private static Set<String> words(String spaced) {
    return ImmutableSet.copyOf(Splitter.onPattern("\\s").omitEmptyStrings().split(spaced));
  }
}
