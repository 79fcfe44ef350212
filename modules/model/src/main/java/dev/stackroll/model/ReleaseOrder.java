package dev.stackroll.model;

import com.google.common.collect.Comparators;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Orders releases whose names read as SemVer. Other names have no order of their own. */
public final class ReleaseOrder {
  public static final int MAX_LENGTH = 200;

  /** This total order breaks ties: other names come first, alphabetically, and then versions. */
  public static final Comparator<String> TIE_BREAK =
      Comparator.comparing((String name) -> Version.parse(name).isPresent())
          .thenComparing((left, right) -> compare(left, right).orElse(0))
          .thenComparing(Comparator.naturalOrder());

  private ReleaseOrder() {}

  /** Gives a negative number if {@code left} is earlier, and nothing unless both are versions. */
  public static OptionalInt compare(String left, String right) {
    Optional<Version> first = Version.parse(left);
    Optional<Version> second = Version.parse(right);
    return first.isPresent() && second.isPresent()
        ? OptionalInt.of(first.get().compareTo(second.get()))
        : OptionalInt.empty();
  }

  /** SemVer as people write it: {@code v1.2}, {@code shop@1.2.3}, {@code 1.2.3.4 6f929bb}. */
  private record Version(List<BigInteger> numbers, List<String> preRelease)
      implements Comparable<Version> {

    // A lone number is a version only if short and bare: 1234567 is a commit, 2026-03-15 a date.
    private static final Pattern FORM =
        Pattern.compile(
            "(?:[^ ]+@)?[vV]?(\\d{1,6}(?!-)|\\d+(?=\\.))(?:\\.(\\d+))?(?:\\.(\\d+))?"
                + "(?:(?:\\.(?=\\d)|-)([0-9A-Za-z.-]+))?(?:\\+[^ ]*)?(?: .*)?");

    static Optional<Version> parse(String name) {
      Matcher form = FORM.matcher(name);
      if (!form.matches()) {
        return Optional.empty();
      }
      List<BigInteger> numbers = new ArrayList<>();
      for (int group = 1; group <= 3; group++) {
        String digits = form.group(group);
        numbers.add(digits == null ? BigInteger.ZERO : new BigInteger(digits));
      }
      String suffix = form.group(4);
      List<String> preRelease = suffix == null ? List.of() : List.of(suffix.split("\\.", -1));
      return Optional.of(new Version(numbers, preRelease));
    }

    @Override
    public int compareTo(Version other) {
      int byNumbers = compareLists(numbers, other.numbers, Comparator.naturalOrder());
      if (byNumbers != 0) {
        return byNumbers;
      }
      if (preRelease.isEmpty() || other.preRelease.isEmpty()) {
        return Boolean.compare(preRelease.isEmpty(), other.preRelease.isEmpty());
      }
      return compareLists(preRelease, other.preRelease, Version::compareIdentifiers);
    }

    private static <T> int compareLists(List<T> left, List<T> right, Comparator<T> order) {
      return Comparators.lexicographical(order).compare(left, right);
    }

    private static int compareIdentifiers(String left, String right) {
      if (isNumber(left) && isNumber(right)) {
        return new BigInteger(left).compareTo(new BigInteger(right));
      }
      int numbersFirst = Boolean.compare(isNumber(right), isNumber(left));
      return numbersFirst != 0 ? numbersFirst : left.compareTo(right);
    }

    private static boolean isNumber(String identifier) {
      return !identifier.isEmpty() && identifier.chars().allMatch(Character::isDigit);
    }
  }
}
