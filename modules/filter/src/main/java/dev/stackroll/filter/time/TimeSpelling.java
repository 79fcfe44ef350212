package dev.stackroll.filter.time;

import java.time.ZonedDateTime;
import java.util.List;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** One way to write a time: its shape, in any letter case, and its meaning given the present. */
record TimeSpelling<T>(Pattern shape, BiFunction<MatchResult, ZonedDateTime, T> meaning) {
  static <T> TimeSpelling<T> of(String shape, BiFunction<MatchResult, ZonedDateTime, T> meaning) {
    return new TimeSpelling<>(Pattern.compile(shape, Pattern.CASE_INSENSITIVE), meaning);
  }

  /** Reads the text by the first spelling whose shape matches all of it. */
  static <T> Optional<T> read(List<TimeSpelling<T>> spellings, String text, ZonedDateTime now) {
    for (TimeSpelling<T> spelling : spellings) {
      Matcher match = spelling.shape().matcher(text);
      if (match.matches()) {
        return Optional.of(spelling.meaning().apply(match, now));
      }
    }
    return Optional.empty();
  }
}
