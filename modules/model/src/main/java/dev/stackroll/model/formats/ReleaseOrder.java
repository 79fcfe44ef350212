package dev.stackroll.model.formats;

import com.google.common.collect.Comparators;
import dev.stackroll.model.Text;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Orders releases whose names hold a version. Other names have no order of their own. */
public final class ReleaseOrder {
  public static final int MAX_LENGTH = 200;

  private static final Comparator<Iterable<String>> BY_IDENTIFIERS =
      Comparators.lexicographical(ReleaseOrder::compareIdentifiers);

  /** As in SemVer, a pre-release comes before the release that it leads to. */
  private static final Comparator<Version> BY_PRECEDENCE =
      Comparator.comparing(Version::numbers, BY_IDENTIFIERS)
          .thenComparing(version -> version.preRelease().isEmpty())
          .thenComparing(Version::preRelease, BY_IDENTIFIERS);

  /** This total order breaks ties: other names come first, alphabetically, and then versions. */
  public static final Comparator<String> TIE_BREAK =
      Comparator.comparing(
              Version::parse,
              Comparators.emptiesFirst(BY_PRECEDENCE.thenComparing(Version::build, BY_IDENTIFIERS)))
          .thenComparing(Comparator.naturalOrder());

  private ReleaseOrder() {}

  /**
   * Gives a negative number if {@code left} is earlier. It gives nothing if the names do not tell,
   * as with two products' versions, or two builds that are named by their commits.
   */
  public static OptionalInt compare(String left, String right) {
    Version first = Version.parse(left).orElse(null);
    Version second = Version.parse(right).orElse(null);
    if (first == null || second == null || !first.isComparableTo(second)) {
      return OptionalInt.empty();
    }
    int order = BY_PRECEDENCE.compare(first, second);
    // A name without a build stands for every build of its version.
    if (order != 0 || first.build.isEmpty() || second.build.isEmpty()) {
      return OptionalInt.of(order);
    }
    int byBuild = BY_IDENTIFIERS.compare(first.build, second.build);
    return byBuild == 0 || (first.hasNumberedBuild && second.hasNumberedBuild)
        ? OptionalInt.of(byBuild)
        : OptionalInt.empty();
  }

  private static int compareIdentifiers(String left, String right) {
    if (isNumber(left) && isNumber(right)) {
      return new BigInteger(left).compareTo(new BigInteger(right));
    }
    int numbersFirst = Boolean.compare(isNumber(right), isNumber(left));
    return numbersFirst != 0 ? numbersFirst : left.compareTo(right);
  }

  private static boolean isNumber(String identifier) {
    return Character.isDigit(identifier.charAt(0));
  }

  /**
   * A version as people write it: {@code v1.2}, {@code app@2.0.0+12}, {@code shop-2.1.0rc1}, {@code
   * 1.2.3.4 6f929bb}, {@code build-7} or {@code 2026-03-15}.
   *
   * @param numbers has no zeros at its end, so that 1.2 equals 1.2.0
   */
  private record Version(
      String product,
      List<String> numbers,
      boolean isDotted,
      List<String> preRelease,
      List<String> build,
      boolean hasNumberedBuild) {

    /** A lone number is a version only if it is short and bare, since 1234567 is a commit. */
    private static final Pattern FORM =
        Pattern.compile(
            """
            (?: (?<product> [^\\x20]+ (?=@) | \\D[^+]*? ) [-_/@\\x20] )?? v?
            (?<numbers> 20\\d\\d-\\d\\d-\\d\\d (?:\\.\\d+)* | \\d+ (?:\\.\\d+)+ | \\d{1,6} (?=$|[+\\x20]) )
            (?<pre> -[\\da-z.-]+ | \\.? (?:a|alpha|b|beta|dev|pre|rc) \\.? \\d* )?
            (?: [+\\x20] (?<build>.*) )?
            """,
            Pattern.COMMENTS);

    /** Builds are numbered like {@code 12}, {@code b7}, {@code build.45} or {@code (45)}. */
    private static final Pattern NUMBERED_BUILD =
        Pattern.compile("\\(?(?:(?:b|build)[ .-]?)?\\d++(?:\\.\\d++)*+\\)?");

    /** Letters and digits part, so that rc10 follows rc9. */
    private static final Pattern IDENTIFIER = Pattern.compile("[a-z]+|\\d+");

    static Optional<Version> parse(String name) {
      Matcher form = FORM.matcher(Text.lower(name));
      if (!form.matches()) {
        return Optional.empty();
      }
      List<String> numbers = new ArrayList<>(identifiers(form.group("numbers")));
      boolean isDotted = numbers.size() > 1;
      while (!numbers.isEmpty() && numbers.get(numbers.size() - 1).matches("0+")) {
        numbers.remove(numbers.size() - 1);
      }
      String product = form.group("product");
      String build = form.group("build");
      return Optional.of(
          new Version(
              product == null ? "" : product,
              numbers,
              isDotted,
              identifiers(form.group("pre")),
              identifiers(build),
              build != null && NUMBERED_BUILD.matcher(build).matches()));
    }

    private static List<String> identifiers(@Nullable String text) {
      return text == null
          ? List.of()
          : IDENTIFIER.matcher(text).results().map(MatchResult::group).toList();
    }

    /** A bare version is one of any product, but the 7 of {@code build-7} is only a counter. */
    boolean isComparableTo(Version other) {
      return product.equals(other.product)
          || (product.isEmpty() && other.isDotted)
          || (other.product.isEmpty() && isDotted);
    }
  }
}
