package dev.stackroll.analytics.query;

import dev.stackroll.model.Problem;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The events that a leaf is about. Leaves of one subject are read together.
 *
 * @param event may be {@link Definition#ANY_STACKED} or {@link #SESSION}
 * @param where holds beside the query's filter
 * @param ignored dimensions that neither filter nor group it, so that it has one number for all of
 *     their values
 * @param sampled what each raw event gives to {@link Statistic}s; null for {@link Figure}s
 */
record Subject(String event, Criterion where, Set<String> ignored, @Nullable Sampled sampled) {
  /** Names the event that opened a session, whatever it was. */
  static final String SESSION = "$session";

  Subject(String event, Criterion where) {
    this(event, where, Set.of(), null);
  }

  /** For sessions that errors are measured against, which ignore these dimensions of errors. */
  Subject besideErrors(Set<String> dimensions) {
    return new Subject(event, where, dimensions, sampled);
  }

  boolean isBesideErrors() {
    return !ignored.isEmpty();
  }

  Subject sampling(Sampled what) {
    return new Subject(event, where, ignored, what);
  }

  boolean isOfSessions() {
    return event.equals(SESSION) || Sampled.SESSIONS_BY_START.equals(sampled);
  }

  List<String> groupBy(List<String> asked) {
    return asked.stream().filter(name -> !ignored.contains(name)).toList();
  }

  /** The group that stands for a row's. */
  Group groupOf(Group row, List<String> asked) {
    if (ignored.isEmpty()) {
      return row;
    }
    List<@Nullable String> values = new ArrayList<>();
    for (int place = 0; place < row.values().size(); place++) {
      if (!ignored.contains(asked.get(place))) {
        values.add(row.get(place));
      }
    }
    return new Group(values);
  }

  /** The conditions that it does not ignore. */
  Criterion heeded(Criterion filter) {
    List<Criterion> parts =
        filter.conjuncts().stream()
            .filter(
                part ->
                    part.dimensions().findAny().isEmpty()
                        || !part.dimensions().allMatch(ignored::contains))
            .toList();
    var heeded = new Criterion.All(parts);
    heeded
        .dimensions()
        .filter(ignored::contains)
        .findFirst()
        .ifPresent(
            name -> {
              throw new Problem(
                  Problem.Code.INVALID_FILTER,
                  "For error_free_rate, a term on %s cannot share an OR or a NOT with another dimension. Join them with AND."
                      .formatted(name));
            });
    return heeded;
  }
}
