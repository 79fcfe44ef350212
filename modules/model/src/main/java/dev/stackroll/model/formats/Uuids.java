package dev.stackroll.model.formats;

import dev.stackroll.model.Text;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Reads the UUIDs by which clients name their events, with or without dashes and in any case. */
public final class Uuids {
  private static final Pattern GROUPS_OF_DIGITS =
      Pattern.compile("([0-9a-f]{8})([0-9a-f]{4})([0-9a-f]{4})([0-9a-f]{4})([0-9a-f]{12})");

  private Uuids() {}

  /** Gives the 32 digits in lower case, which is how the id of a Sentry event is stored. */
  public static Optional<String> digitsOf(String text) {
    return Optional.of(Text.lower(text).replace("-", ""))
        .filter(GROUPS_OF_DIGITS.asMatchPredicate());
  }

  /** Lists the text and then, if it is a UUID, the other ways in which clients write it. */
  public static List<String> spellings(String text) {
    Stream<String> usual =
        digitsOf(text).stream()
            .flatMap(digits -> Stream.of(digits, withDashes(digits)))
            .flatMap(lower -> Stream.of(lower, lower.toUpperCase(Locale.ROOT)));
    return Stream.concat(Stream.of(text), usual).distinct().toList();
  }

  private static String withDashes(String digits) {
    return GROUPS_OF_DIGITS.matcher(digits).replaceFirst("$1-$2-$3-$4-$5");
  }
}
