package dev.stackroll.http;

import dev.stackroll.model.Problem;
import dev.stackroll.model.Text;
import java.util.List;
import java.util.stream.Stream;

/**
 * The query parameters that a route takes. Any other is refused, since a misspelt one would
 * silently ask another question, or make another change.
 *
 * @param tolerated are not offered to callers: other spellings, those that cannot change the
 *     answer, and those that the route refuses with a better hint
 */
record ParameterNames(List<String> offered, List<String> tolerated) {
  static final ParameterNames NONE = new ParameterNames(List.of(), List.of());

  static final ParameterNames TIME = of("time", "time_zone", "offset");
  static final ParameterNames SELECTION = TIME.and("filter");
  static final ParameterNames PAGING =
      of("sort", "limit", "before", "after", "include").tolerating("page");

  /** A credential, and what some HTTP libraries add to get past a cache. */
  private static final List<String> ALWAYS = joined(Credentials.PARAMETERS, List.of("key", "_"));

  static ParameterNames of(String... names) {
    return NONE.and(names);
  }

  ParameterNames and(String... names) {
    return new ParameterNames(joined(offered, List.of(names)), tolerated);
  }

  ParameterNames and(ParameterNames more) {
    return new ParameterNames(joined(offered, more.offered), joined(tolerated, more.tolerated));
  }

  ParameterNames tolerating(String... names) {
    return new ParameterNames(offered, joined(tolerated, List.of(names)));
  }

  boolean takes(String name) {
    return Stream.of(offered, tolerated, ALWAYS)
        .flatMap(List::stream)
        .anyMatch(name::equalsIgnoreCase);
  }

  void refuseOthers(Parameters parameters) {
    for (String name : parameters.names()) {
      if (!takes(name)) {
        String mend =
            offered.isEmpty()
                ? "This route takes none in its URL"
                : "Use only: " + String.join(", ", offered);
        throw new Problem(
            Problem.Code.INVALID_REQUEST,
            "The parameter %s is unknown. %s.".formatted(Text.quoted(name), mend));
      }
    }
  }

  private static List<String> joined(List<String> first, List<String> second) {
    return Stream.concat(first.stream(), second.stream()).toList();
  }
}
