package dev.stackroll.analytics.query.model;

import dev.stackroll.model.Problem;
import dev.stackroll.model.analytics.EventCurrency;
import dev.stackroll.model.analytics.RollupDefinition;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The events that an aggregate is about. Aggregates of one subject are read together, whatever its
 * role.
 *
 * @param event may be {@link RollupDefinition#ANY_STACKED} or {@link #SESSION}
 * @param where a filter that applies beside the query's own
 * @param ignoredDimensions dimensions that neither filter nor group it, so that it has one number
 *     for all of their values
 * @param sampleSource what each raw event gives to {@link RawStatistic}s; null for {@link
 *     RollupFigure}s
 */
public record MetricSubject(
    String event,
    DimensionFilter where,
    Set<String> ignoredDimensions,
    @Nullable SampleSource sampleSource,
    Role role) {
  /** This names the event that opened a session, whatever it was. */
  public static final String SESSION = "$session";

  /** The part in a conversion rate, which decides what a {@link LackedDimensions lack} means. */
  public enum Role {
    NONE,
    GOAL,
    AUDIENCE
  }

  public MetricSubject(String event, DimensionFilter where) {
    this(event, where, Set.of(), null, Role.NONE);
  }

  public MetricSubject as(Role other) {
    return new MetricSubject(event, where, ignoredDimensions, sampleSource, other);
  }

  public MetricSubject withoutRole() {
    return as(Role.NONE);
  }

  /** The sessions that errors are measured against ignore the dimensions that only errors have. */
  public MetricSubject asBaseOfErrors(Set<String> dimensions) {
    return new MetricSubject(event, where, dimensions, sampleSource, role);
  }

  public boolean isBaseOfErrors() {
    return !ignoredDimensions.isEmpty();
  }

  public MetricSubject sampling(SampleSource source) {
    return new MetricSubject(event, where, ignoredDimensions, source, role);
  }

  public boolean isOfSessions() {
    return event.equals(SESSION) || SampleSource.SESSIONS_BY_START.equals(sampleSource);
  }

  boolean picksOneCurrency() {
    return where
        .choicesOf(EventCurrency.DIMENSION)
        .filter(
            choices ->
                choices.orMissing()
                    ? choices.values().isEmpty()
                    : choices.values().stream().map(EventCurrency::of).distinct().count() == 1)
        .isPresent();
  }

  public List<String> groupBy(List<String> grouping) {
    return grouping.stream().filter(name -> !ignoredDimensions.contains(name)).toList();
  }

  /** Finds this subject's group for a row, which lacks the ignored dimensions. */
  public GroupKey groupOf(GroupKey row, List<String> grouping) {
    if (ignoredDimensions.isEmpty()) {
      return row;
    }
    List<@Nullable String> values = new ArrayList<>();
    for (int index = 0; index < row.values().size(); index++) {
      if (!ignoredDimensions.contains(grouping.get(index))) {
        values.add(row.get(index));
      }
    }
    return new GroupKey(values);
  }

  public DimensionFilter withoutIgnoredTerms(DimensionFilter filter) {
    List<DimensionFilter> parts =
        filter.conjuncts().stream()
            .filter(
                part ->
                    part.dimensions().findAny().isEmpty()
                        || !part.dimensions().allMatch(ignoredDimensions::contains))
            .toList();
    var kept = new DimensionFilter.All(parts);
    Optional<String> mixed = kept.dimensions().filter(ignoredDimensions::contains).findFirst();
    if (mixed.isPresent()) {
      throw new Problem(
          Problem.Code.INVALID_FILTER,
          "For error_free_rate, a term on %s cannot share an OR or a NOT with another dimension. Join them with AND."
              .formatted(mixed.get()));
    }
    return kept;
  }
}
