package dev.stackroll.analytics.query;

import dev.stackroll.model.Problem;
import dev.stackroll.model.analytics.Definition;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The events that an aggregate is about. Aggregates of one subject are read together.
 *
 * @param event may be {@link Definition#ANY_STACKED} or {@link #SESSION}
 * @param where a filter that applies beside the query's own
 * @param ignored dimensions that neither filter nor group it, so that it has one number for all of
 *     their values
 * @param sampled what each raw event gives to {@link Statistic}s; null for {@link Figure}s
 */
record Subject(String event, Criterion where, Set<String> ignored, @Nullable Sampled sampled) {
  /** This names the event that opened a session, whatever it was. */
  static final String SESSION = "$session";

  Subject(String event, Criterion where) {
    this(event, where, Set.of(), null);
  }

  /** The sessions that errors are measured against ignore the dimensions that only errors have. */
  Subject besideErrors(Set<String> dimensions) {
    return new Subject(event, where, dimensions, sampled);
  }

  boolean isBesideErrors() {
    return !ignored.isEmpty();
  }

  Subject sampling(Sampled source) {
    return new Subject(event, where, ignored, source);
  }

  boolean isOfSessions() {
    return event.equals(SESSION) || Sampled.SESSIONS_BY_START.equals(sampled);
  }

  List<String> groupBy(List<String> grouping) {
    return grouping.stream().filter(name -> !ignored.contains(name)).toList();
  }

  /** Finds this subject's group for a row, which lacks the ignored dimensions. */
  Group groupOf(Group row, List<String> grouping) {
    if (ignored.isEmpty()) {
      return row;
    }
    List<@Nullable String> values = new ArrayList<>();
    for (int index = 0; index < row.values().size(); index++) {
      if (!ignored.contains(grouping.get(index))) {
        values.add(row.get(index));
      }
    }
    return new Group(values);
  }

  Criterion heeded(Criterion filter) {
    List<Criterion> parts =
        filter.conjuncts().stream()
            .filter(
                part ->
                    part.dimensions().findAny().isEmpty()
                        || !part.dimensions().allMatch(ignored::contains))
            .toList();
    var kept = new Criterion.All(parts);
    Optional<String> mixed = kept.dimensions().filter(ignored::contains).findFirst();
    if (mixed.isPresent()) {
      throw new Problem(
          Problem.Code.INVALID_FILTER,
          "For error_free_rate, a term on %s cannot share an OR or a NOT with another dimension. Join them with AND."
              .formatted(mixed.get()));
    }
    return kept;
  }
}
