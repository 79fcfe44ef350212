package dev.stackroll.protocol.secrets;

import com.google.common.base.Splitter;
import com.google.common.collect.ImmutableSet;
import dev.stackroll.model.Text;
import java.util.Set;
import java.util.regex.Pattern;

/** Tells a sentence such as "Invalid token: expired" from a key with its value. */
final class Prose {
  /** What messages say about a secret, and what languages print in place of one. */
  private static final Set<String> COMMON_WORDS =
      words(
          """
          a access an and at authentication authorization await bad blank can can't cannot changed
          check connection context could credentials denied disabled does doesn't empty enabled eof
          error expected expired failed failure false field forbidden got has illegal incorrect
          input invalid is it login logout malformed may minimum mismatch missing must new nil no
          none not null ok open optional or permission please raise redacted refresh rejected
          request required reset return revoked should signature str string success that the this
          timed timeout token too true unable unauthorized undefined unexpected unknown
          unrecognized unset unsupported user valid value was weak wrong you your
          """);

  /** These are also ordinary nouns, and their secrets are made by machines and are never words. */
  private static final Set<String> NOUNS =
      words("token auth jwt cookie cookies credential credentials authorization");

  /** After these, a token is a parser's. */
  private static final Set<String> OF_PARSERS = words("unexpected expected unrecognized illegal");

  private static final Pattern PLAIN_WORD =
      Pattern.compile("[A-Za-z][a-z]{0,13}+(?:'t)?|[A-Z]{1,14}+");

  private Prose() {}

  static boolean isPlainWord(String text) {
    return PLAIN_WORD.matcher(text).matches();
  }

  static boolean isCommonWord(String text) {
    return COMMON_WORDS.contains(Text.lower(text));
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
