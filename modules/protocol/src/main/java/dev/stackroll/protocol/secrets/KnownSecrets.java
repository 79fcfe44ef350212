package dev.stackroll.protocol.secrets;

import com.google.common.base.CharMatcher;
import dev.stackroll.model.formats.PercentEncoding;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Remembers the secrets filtered in one event, so that their copies can be filtered too. */
public final class KnownSecrets {
  /** Shorter values turn up in harmless text by chance. */
  private static final int MIN_CHARS = 8;

  /** A text this long may have been cut, and may then end with the start of a secret. */
  private static final int MAY_BE_CUT_CHARS = 200;

  /** Only a text made to be slow needs more comparisons, and such a text is filtered whole. */
  private static final int MAX_STEPS_PER_CHAR = 32;

  /** Python's SDK sends each variable as its {@code repr}. */
  private static final Pattern QUOTED = Pattern.compile("(?s)[bu]?(['\"])(.*)\\1");

  private static final Pattern WITH_SCHEME = Pattern.compile("[A-Za-z-]++ [a-z]*+\\S++");
  private static final CharMatcher CLOSERS = CharMatcher.anyOf(",.)]}>");

  /** These stand in for a secret or describe one, and may well appear elsewhere too. */
  private static final Pattern NOT_A_REAL_SECRET =
      Pattern.compile(
          "(?is)\\W*+(?:filtered|redacted|scrubbed|password|undefined|required|not set|same-origin"
              + "|object object|circular ~?|function)\\W*+|[*x•]++|<.*>|[^ ]*+ .*\\.");

  private static final Pattern UNBROKEN = Pattern.compile("\\S++");
  private static final Pattern WORD = Pattern.compile("[A-Za-z][a-z]{0,13}+");

  private final Set<String> seenValues = new HashSet<>();
  private final Set<String> spellings = new HashSet<>();
  private final Map<String, List<String>> spellingsByPrefix = new HashMap<>();

  /** This cheap test saves the look-up by prefix at nearly every position of a text. */
  private final BitSet prefixHashes = new BitSet();

  /** Adds a value in each spelling that a copy may have. */
  public void add(String value) {
    if (value.length() < MIN_CHARS || !seenValues.add(value)) {
      return;
    }
    Matcher quoted = QUOTED.matcher(value);
    String bare = (quoted.matches() ? quoted.group(2) : value).strip();
    if (bare.contains(TextScrubber.FILTERED)
        || NOT_A_REAL_SECRET.matcher(bare).matches()
        || ProseWords.isValidationMessage(bare)) {
      return;
    }
    addSpelling(bare);
    addSpelling(CLOSERS.trimTrailingFrom(bare));
    addSpelling(PercentEncoding.decodeIfWellFormed(bare));
    // A secret from a query is known decoded, while its copy may be as it was sent.
    addSpelling(bare.replace(' ', '+'));
    addSpelling(bare.replace("\\", "\\\\"));

    if (WITH_SCHEME.matcher(bare).matches()) {
      addSpelling(bare.substring(bare.indexOf(' ') + 1));
    }
  }

  private void addSpelling(String secret) {
    if (secret.length() >= MIN_CHARS
        && !spellings.contains(secret)
        && !NOT_A_REAL_SECRET.matcher(secret).matches()) {
      spellings.add(secret);
      spellingsByPrefix
          .computeIfAbsent(secret.substring(0, MIN_CHARS), start -> new ArrayList<>())
          .add(secret);
      prefixHashes.set(prefixHash(secret, 0));
    }
  }

  public boolean isEmpty() {
    return spellings.isEmpty();
  }

  public boolean contains(String value) {
    return spellings.contains(value);
  }

  public String filter(String text) {
    return filter(text, false);
  }

  /** A weak password such as {@code postgres} stays where it is only a part of the name. */
  public String filterInName(String name) {
    return filter(name, true);
  }

  private String filter(String text, boolean isName) {
    String filtered = filterAsWritten(text, isName);
    return PercentEncoding.isUsedIn(filtered)
        ? UNBROKEN
            .matcher(filtered)
            .replaceAll(run -> Matcher.quoteReplacement(filterDecoded(run.group(), isName)))
        : filtered;
  }

  /** Encoders differ in which characters they escape, so no list of spellings would be whole. */
  private String filterDecoded(String encoded, boolean isName) {
    String decoded = PercentEncoding.decode(encoded);
    String filtered = filterAsWritten(decoded, isName);
    return filtered.equals(decoded) ? encoded : filtered;
  }

  private String filterAsWritten(String text, boolean isName) {
    var spans = new SecretSpans(text, secret -> {});
    long stepsLeft = (long) MAX_STEPS_PER_CHAR * Math.max(text.length(), MAY_BE_CUT_CHARS);
    for (int at = 0; at <= text.length() - MIN_CHARS; at++) {
      if (!prefixHashes.get(prefixHash(text, at))) {
        continue;
      }
      int end = at;
      for (String secret :
          spellingsByPrefix.getOrDefault(text.substring(at, at + MIN_CHARS), List.of())) {
        int same = commonLength(text, at, secret);
        stepsLeft -= same;
        if (stepsLeft < 0) {
          return TextScrubber.FILTERED;
        }
        if (isName && !standsAlone(text, at, at + same) && WORD.matcher(secret).matches()) {
          continue;
        }
        if (same == secret.length()
            || (at + same == text.length() && text.length() >= MAY_BE_CUT_CHARS)) {
          end = Math.max(end, at + same);
        }
      }
      if (end > at) {
        spans.hide(at, end);
        at = end - 1;
      }
    }
    return spans.filteredText();
  }

  /** Tells whether the range is the whole name, or a whole value in a query or in quotes. */
  private static boolean standsAlone(String name, int start, int end) {
    return CharScanning.isAnyOfAt(name, start - 1, "\n=\"'")
        && CharScanning.isAnyOfAt(name, end, "\n&;#\"'");
  }

  private static int prefixHash(String text, int at) {
    return (text.charAt(at) * 31 + text.charAt(at + MIN_CHARS - 1)) & 0xfff;
  }

  private static int commonLength(String text, int at, String secret) {
    int most = Math.min(secret.length(), text.length() - at);
    int same = 0;
    while (same < most && text.charAt(at + same) == secret.charAt(same)) {
      same++;
    }
    return same;
  }
}
