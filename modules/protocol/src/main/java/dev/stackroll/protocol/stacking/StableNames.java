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
   * Compilers number names such as Java's {@code lambda$pay$3} and {@code Cart$1}, and C#'s {@code
   * <Pay>b__3_0} and {@code <>c__DisplayClass3_0}. The pattern tests for the digit first, because
   * looking behind is slow.
   */
  private static final Pattern COMPILER_COUNTER =
      Pattern.compile(
          "(?=\\d)(?<=\\$|>[a-z]__|__DisplayClass|__AnonymousType|\\||lambda_method)\\d[\\d_]*+");

  /** A bundler writes this between a file's name and its extension, or in place of the name. */
  private static final Pattern BUNDLE_HASH =
      Pattern.compile("(?:^|[.-])(?:[\\da-f]{6,}+|(?=[\\w-]{0,7}?[\\dA-Z])[\\w-]{8})(?=\\.)");

  /** V8 adds {@code async}, {@code new} and {@code [as alias]}, and Firefox marks callers. */
  private static final Pattern FUNCTION_DECORATION =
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

  /** A minifier hands out names this short in order, so they change with every edit. */
  private static final int MAX_MINIFIED_LENGTH = 2;

  private static final Pattern MINIFIED_WORD =
      Pattern.compile("(?<![\\w$'.])[A-Za-z_$][\\w$]?(?=[.(\\[]| is )");

  private StableNames() {}

  static String withoutCounters(String name) {
    return COMPILER_COUNTER.matcher(name).replaceAll("");
  }

  /** Drops whatever the function was called on. The result is empty if it has no lasting name. */
  static String functionName(String sent) {
    String name = FUNCTION_DECORATION.matcher(sent.strip()).replaceAll("");
    String last = name.substring(CharMatcher.anyOf("./").lastIndexIn(name) + 1);
    return last.length() <= MAX_MINIFIED_LENGTH || ANONYMOUS.contains(Text.lower(last))
        ? ""
        : withoutCounters(last);
  }

  /** Drops the file's hash and its folder. An index file keeps its folder, as there are many. */
  static String fileName(String location) {
    List<String> path =
        Splitter.on(CharMatcher.anyOf("/\\"))
            .splitToList(Splitter.on(CharMatcher.anyOf("?#")).split(location).iterator().next());
    String sent = path.get(path.size() - 1);
    String name =
        BUNDLE_HASH
            .matcher(sent)
            .replaceAll(
                found ->
                    found.start() == 0 && !sent.matches("[\\da-f]++\\..*")
                        ? Matcher.quoteReplacement(found.group())
                        : "");
    boolean isIndexFile = name.startsWith("index.") && name.equals(sent) && path.size() > 1;
    if (!isIndexFile) {
      return name;
    }
    // The pattern only finds a hash that a dot follows.
    String folder = BUNDLE_HASH.matcher(path.get(path.size() - 2) + ".").replaceAll("");
    return folder.replaceFirst("\\.$", "") + "/" + name;
  }

  /** Runtimes quote minified names, as in {@code t.total is not a function}. */
  static String withoutMinifiedNames(String sent) {
    return MINIFIED_WORD.matcher(sent).replaceAll("_");
  }
}
