package dev.stackroll.acceptance.searching;

import static java.util.stream.Collectors.joining;

import com.google.common.base.Splitter;
import dev.stackroll.acceptance.searching.DocumentedField.Kind;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BiPredicate;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** A value or pattern as a filter spells it, and whether it matches a text of some kind. */
record OracleTextMatch(String text, BiPredicate<Kind, String> matches) {
  /** Emoji, Chinese and Japanese, as far as the vocabulary has them. */
  private static final String LONE = "\\p{IsHan}\\x{3040}-\\x{30FF}\\x{1F300}-\\x{1FAFF}";

  private static final String IN_WORD = "\\p{L}\\p{Nd}";
  private static final Pattern WORD =
      Pattern.compile("[" + LONE + "]|[" + IN_WORD + "&&[^" + LONE + "]]+");
  private static final Pattern PUNCTUATION = Pattern.compile("[^" + IN_WORD + LONE + "]+");
  private static final Map<String, List<String>> WORDS = new ConcurrentHashMap<>();

  private static final Set<Set<String>> SYNONYMS =
      Set.of(Set.of("warn", "warning"), Set.of("fatal", "critical"), Set.of("info", "log"));

  static List<String> words(String text) {
    return WORDS.computeIfAbsent(
        text, key -> WORD.matcher(lower(key)).results().map(MatchResult::group).toList());
  }

  static OracleTextMatch bare(String value) {
    return new OracleTextMatch(escape(value), (kind, stored) -> isValue(kind, stored, value));
  }

  /** As people write it after a field's name, with no backslash that it can do without. */
  static OracleTextMatch plain(String value) {
    OracleTextMatch bare = bare(value);
    return value.matches("[-\\w][-\\w.:@]*") ? new OracleTextMatch(value, bare.matches()) : bare;
  }

  static OracleTextMatch phrase(String value) {
    return new OracleTextMatch(
        '"' + value.replace("\\", "\\\\").replace("\"", "\\\"") + '"',
        (kind, stored) -> isValue(kind, stored, value));
  }

  /** Literal text on each side of one {@code *} or {@code ?}. */
  static OracleTextMatch wildcard(String before, char wildcard, String after) {
    boolean spansWords = PUNCTUATION.matcher(before + after).find();
    String repeat = wildcard == '*' ? "*" : "";
    OracleTextMatch whole =
        pattern(
            escape(before) + wildcard + escape(after),
            Pattern.quote(before) + "." + repeat + Pattern.quote(after),
            spaced(before) + (spansWords ? "." : "[^ ]") + repeat + spaced(after));
    return new OracleTextMatch(
        whole.text(),
        (kind, stored) ->
            kind == Kind.RELEASE
                ? Stream.of(stored, String.join("", segments(stored)))
                    .flatMap(release -> tailsOfRelease(release, before))
                    .anyMatch(tail -> whole.matches().test(Kind.WHOLE, tail))
                : whole.matches().test(kind, stored));
  }

  /** In the syntax that Java shares, with all literal punctuation escaped. */
  static OracleTextMatch regex(String regex) {
    return pattern("/" + regex + "/", regex, regex.replaceAll("(\\\\\\P{Alnum})+", " "));
  }

  /** Fit for a bare value, and for a regular expression. */
  static String escape(String text) {
    return text.codePoints()
        .mapToObj(
            c -> (c > 127 || Character.isLetterOrDigit(c) ? "" : "\\") + Character.toString(c))
        .collect(joining());
  }

  static String lower(String text) {
    return text.toLowerCase(Locale.ROOT);
  }

  private static OracleTextMatch pattern(String text, String overText, String overWords) {
    int anyCase = Pattern.DOTALL | Pattern.CASE_INSENSITIVE | Pattern.UNICODE_CASE;
    Pattern exact = Pattern.compile(overText, Pattern.DOTALL);
    Pattern whole = Pattern.compile(overText, anyCase);
    // Punctuation at either end stands for the gap at which a run of words starts or ends anyway.
    Pattern words = Pattern.compile(overWords.strip(), anyCase);
    Map<String, Boolean> runs = new HashMap<>();
    return new OracleTextMatch(
        text,
        (kind, stored) ->
            kind == Kind.WORDS
                ? runs.computeIfAbsent(stored, key -> matchesRun(words, words(key)))
                : (kind == Kind.EXACT || kind == Kind.HEX ? exact : whole).matcher(stored).matches()
                    || (kind == Kind.RELEASE
                        && whole.matcher(String.join("", segments(stored))).matches()));
  }

  private static boolean matchesRun(Pattern pattern, List<String> words) {
    for (int from = 0; from < words.size(); from++) {
      for (int to = from + 1; to <= words.size(); to++) {
        if (pattern.matcher(String.join(" ", words.subList(from, to))).matches()) {
          return true;
        }
      }
    }
    return false;
  }

  private static String spaced(String literal) {
    return PUNCTUATION.matcher(literal).replaceAll(" ");
  }

  private static boolean isValue(Kind kind, String stored, String value) {
    return switch (kind) {
      case EXACT -> stored.equals(value);
      case WORDS ->
          words(value).isEmpty()
              ? words(stored).isEmpty()
              : Collections.indexOfSubList(words(stored), words(value)) >= 0;
      case RELEASE ->
          tailsOfRelease(stored, value)
              .anyMatch(tail -> Collections.indexOfSubList(segments(tail), segments(value)) == 0);
      case LEVEL ->
          lower(stored).equals(lower(value))
              || SYNONYMS.contains(Set.of(lower(stored), lower(value)));
      default -> lower(stored).equals(lower(value));
    };
  }

  /** The whole release, what follows its package, and for a number also what follows a v. */
  private static Stream<String> tailsOfRelease(String release, String typed) {
    return Stream.of(release, release.replaceFirst("^.+@", ""))
        .flatMap(
            tail ->
                Stream.of(tail, typed.matches("\\d.*") ? tail.replaceFirst("^[vV]", "") : tail));
  }

  /** The segments of a release with the separators between them, and numbers unpadded. */
  private static List<String> segments(String release) {
    return Splitter.onPattern("(?<=[.+@-])|(?=[.+@-])")
        .splitToStream(lower(release))
        .map(segment -> segment.replaceFirst("^0+(?=\\d+$)", ""))
        .toList();
  }
}
