package dev.stackroll.protocol.stacking;

import com.google.common.base.CharMatcher;
import com.google.common.base.Splitter;
import dev.stackroll.model.Text;
import java.util.List;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Takes out of a name whatever a compiler or a bundler chooses anew at each build. */
final class StableNames {
  /**
   * Java's {@code lambda$pay$3} and {@code Cart$1}; C#'s {@code <Pay>b__3_0}, {@code d__5} and
   * {@code <>c__DisplayClass3_0}. The digit comes first, since looking behind is slow.
   */
  private static final Pattern COUNTERS =
      Pattern.compile(
          "(?=\\d)(?<=\\$|>[a-z]__|__DisplayClass|__AnonymousType|\\||lambda_method)\\d[\\d_]*+");

  /** What a bundler writes between a file's name and its extension, or in place of the name. */
  private static final Pattern HASH =
      Pattern.compile("(?:^|[.-])(?:[\\da-f]{6,}+|(?=[\\w-]{0,7}?[\\dA-Z])[\\w-]{8})(?=\\.)");

  /**
   * V8's {@code async}, {@code new} and {@code [as alias]}, and the marks that Firefox adds to
   * callers.
   */
  private static final Pattern DRESSING =
      Pattern.compile("^(?:async[ *]|new |bound )++| \\[as [^\\]]*+]$");

  private static final Set<String> ANONYMOUS =
      Set.of(
          "",
          "?",
          "<",
          "<anonymous>",
          "anonymous",
          "<unknown>",
          "global code",
          "module code",
          "eval",
          "<module>",
          "<lambda>");

  /** A minifier hands these out in order, so they move with every edit. */
  private static final int MINIFIED_LENGTH = 2;

  private static final Pattern MINIFIED_WORD =
      Pattern.compile("(?<![\\w$'.])[A-Za-z_$][\\w$]?(?=[.(\\[]| is )");

  private StableNames() {}

  static String compiled(String name) {
    return COUNTERS.matcher(name).replaceAll("");
  }

  /**
   * The function's own name, without whatever it was called on. Empty if it has none that lasts.
   */
  static String function(String sent) {
    String name = DRESSING.matcher(sent.strip()).replaceAll("");
    String last = name.substring(CharMatcher.anyOf("./").lastIndexIn(name) + 1);
    return last.length() <= MINIFIED_LENGTH || ANONYMOUS.contains(Text.lower(last))
        ? ""
        : compiled(last);
  }

  /** Without its hash, and without its folder unless every folder has a file of that name. */
  static String file(String location) {
    List<String> path =
        Splitter.on(CharMatcher.anyOf("/\\"))
            .splitToList(Splitter.on(CharMatcher.anyOf("?#")).split(location).iterator().next());
    String sent = path.get(path.size() - 1);
    String name =
        HASH.matcher(sent)
            .replaceAll(
                found ->
                    found.start() == 0 && !sent.matches("[\\da-f]++\\..*")
                        ? Matcher.quoteReplacement(found.group())
                        : "");
    boolean common = name.startsWith("index.") && name.equals(sent) && path.size() > 1;
    return common
        ? HASH.matcher(path.get(path.size() - 2) + ".").replaceAll("").replaceFirst("\\.$", "")
            + "/"
            + name
        : name;
  }

  /** Engines quote minified names, as in {@code t.total is not a function}. */
  static String message(String sent) {
    return MINIFIED_WORD.matcher(sent).replaceAll("_");
  }
}
