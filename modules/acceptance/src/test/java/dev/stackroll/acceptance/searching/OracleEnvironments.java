package dev.stackroll.acceptance.searching;

import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * The environments to which a filter limits its events by name, and those to which its negation
 * does. Each is a test of an event, or null if the filter names none in that way.
 */
record OracleEnvironments(Named whenTrue, Named whenFalse) {
  /** {@code isAll} tells whether the filter says nothing but these names. */
  record Named(@Nullable Predicate<OracleFacts> holds, boolean isAll) {
    static final Named NONE = new Named(null, false);
  }

  static final OracleEnvironments NONE = new OracleEnvironments(Named.NONE, Named.NONE);

  static OracleEnvironments of(Predicate<OracleFacts> hasName) {
    return new OracleEnvironments(new Named(hasName, true), Named.NONE);
  }

  static OracleEnvironments all(List<OracleEnvironments> parts) {
    return new OracleEnvironments(inEach(parts, OracleEnvironments::whenTrue), Named.NONE);
  }

  static OracleEnvironments any(List<OracleEnvironments> parts) {
    Named list =
        parts.stream().allMatch(part -> part.whenTrue.isAll)
            ? new Named(event -> parts.stream().anyMatch(p -> p.whenTrue.holds.test(event)), true)
            : Named.NONE;
    return new OracleEnvironments(list, inEach(parts, OracleEnvironments::whenFalse));
  }

  OracleEnvironments negated() {
    return new OracleEnvironments(/* whenTrue= */ whenFalse, /* whenFalse= */ whenTrue);
  }

  /** Gives each stack's first occurrence and release in each named environment that it has. */
  Map<OracleFacts, OracleFacts> stacksAsSeenThere(List<OracleFacts> events) {
    Map<OracleFacts, OracleFacts> seen = new HashMap<>();
    if (whenTrue.holds == null) {
      return seen;
    }
    Set<List<Object>> begun = new HashSet<>();
    events.stream()
        .filter(whenTrue.holds)
        .sorted(Comparator.comparing(event -> event.instant("date")))
        .forEach(
            event -> {
              OracleFacts stack =
                  seen.computeIfAbsent(
                      event.stack(), whole -> whole.without("first_occurrence", "first_release"));
              String environment = event.text("environment").toLowerCase(Locale.ROOT);
              if (begun.add(List.of(stack, environment))) {
                stack.add("first_occurrence", event.instant("date"));
              }
              if (event.has("release") && begun.add(List.of(stack, environment, "release"))) {
                stack.add("first_release", event.text("release"));
              }
            });
    return seen;
  }

  private static Named inEach(
      List<OracleEnvironments> parts, Function<OracleEnvironments, Named> named) {
    return parts.stream()
        .map(part -> named.apply(part).holds)
        .filter(Objects::nonNull)
        .reduce(Predicate::and)
        .map(holds -> new Named(holds, false))
        .orElse(Named.NONE);
  }
}
