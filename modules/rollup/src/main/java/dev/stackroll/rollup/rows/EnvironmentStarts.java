package dev.stackroll.rollup.rows;

import com.google.common.collect.Iterables;
import dev.stackroll.model.EnvironmentStart;
import dev.stackroll.rollup.rows.StackCountersRow.DatedRelease;
import java.time.Instant;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Adds up how a stack began in each environment. The result depends on no order or repetition. */
public final class EnvironmentStarts {
  /** The earliest are kept, so one that was dropped can never return with too late a date. */
  static final int MAX_ENVIRONMENTS = 50;

  private static final Comparator<EnvironmentStart> EARLIEST_FIRST =
      Comparator.comparingLong(EnvironmentStart::firstOccurrence)
          .thenComparing(EnvironmentStart::environment, String.CASE_INSENSITIVE_ORDER)
          .thenComparing(EnvironmentStart::environment);

  private static final Comparator<EnvironmentStart> EARLIEST_RELEASE_FIRST =
      Comparator.comparing(
          EnvironmentStarts::releaseOf, Comparator.nullsLast(Comparator.naturalOrder()));

  private EnvironmentStarts() {}

  static List<EnvironmentStart> of(StackOccurrence occurrence) {
    String environment = occurrence.environment();
    String release = occurrence.release();
    long date = occurrence.date().toEpochMilli();
    return environment == null
        ? List.of()
        : List.of(new EnvironmentStart(environment, date, release, release == null ? 0 : date));
  }

  /** Gives the first list itself if the others add nothing to it, as is usual. */
  public static List<EnvironmentStart> plus(
      List<EnvironmentStart> known, List<EnvironmentStart> others) {
    List<EnvironmentStart> sum = known;
    for (EnvironmentStart other : others) {
      sum = plus(sum, other);
    }
    return sum;
  }

  private static List<EnvironmentStart> plus(List<EnvironmentStart> known, EnvironmentStart other) {
    EnvironmentStart same =
        Iterables.find(
            known, each -> each.environment().equalsIgnoreCase(other.environment()), null);
    EnvironmentStart earliest = same == null ? other : earliestOf(same, other);
    if (earliest.equals(same)) {
      return known;
    }
    return Stream.concat(known.stream().filter(each -> !each.equals(same)), Stream.of(earliest))
        .sorted(EARLIEST_FIRST)
        .limit(MAX_ENVIRONMENTS)
        .toList();
  }

  private static EnvironmentStart earliestOf(EnvironmentStart one, EnvironmentStart other) {
    EnvironmentStart first = Collections.min(List.of(one, other), EARLIEST_FIRST);
    EnvironmentStart released = Collections.min(List.of(one, other), EARLIEST_RELEASE_FIRST);
    return new EnvironmentStart(
        first.environment(),
        first.firstOccurrence(),
        released.firstRelease(),
        released.firstReleaseAt());
  }

  private static @Nullable DatedRelease releaseOf(EnvironmentStart start) {
    return start.firstRelease() == null
        ? null
        : new DatedRelease(start.firstRelease(), Instant.ofEpochMilli(start.firstReleaseAt()));
  }
}
