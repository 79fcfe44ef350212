package dev.stackroll.model.query;

import dev.stackroll.model.TimeRange;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Says where an analytics answer came from.
 *
 * @param suggestions what would make the query faster
 * @param warnings why the answer is incomplete
 * @param notices what is unusual, and leaves the answer complete
 * @param drillDowns the reads that an automatic rollup served, or could have served
 */
public record QueryPlan(
    List<Step> steps,
    List<String> suggestions,
    List<String> warnings,
    List<String> notices,
    List<DrillDown> drillDowns) {
  public static final String RAW = "raw";
  public static final QueryPlan EMPTY = new QueryPlan(List.of(), List.of(), List.of(), List.of());

  /**
   * One stretch of time, read from one source.
   *
   * @param dimensions the stored dimensions that the read groups or filters by
   * @param source a tier's key, or {@link #RAW}
   * @param index the dimension whose rollup index was used
   */
  public record Step(
      String event,
      List<String> dimensions,
      String source,
      TimeRange range,
      @Nullable String index) {}

  /**
   * A read that none of the project's own rollups fits.
   *
   * @param dimensions those of an automatic rollup that would serve it
   * @param rollup the id of the automatic rollup that serves it, if there is one
   */
  public record DrillDown(
      String event, List<String> dimensions, TimeRange range, @Nullable Integer rollup) {}

  public QueryPlan(
      List<Step> steps, List<String> suggestions, List<String> warnings, List<String> notices) {
    this(steps, suggestions, warnings, notices, List.of());
  }

  public QueryPlan {
    steps = steps.stream().distinct().toList();
    suggestions = suggestions.stream().distinct().toList();
    warnings = warnings.stream().distinct().toList();
    notices = notices.stream().distinct().toList();
    drillDowns = drillDowns.stream().distinct().toList();
  }

  public static QueryPlan ofWarning(String warning) {
    return new QueryPlan(List.of(), List.of(), List.of(warning), List.of());
  }

  public static QueryPlan ofNotice(String notice) {
    return new QueryPlan(List.of(), List.of(), List.of(), List.of(notice));
  }

  /** Merges the plans of an answer that is made of several. */
  public static QueryPlan of(List<QueryPlan> plans) {
    return new QueryPlan(
        all(plans, QueryPlan::steps),
        all(plans, QueryPlan::suggestions),
        all(plans, QueryPlan::warnings),
        all(plans, QueryPlan::notices),
        all(plans, QueryPlan::drillDowns));
  }

  public boolean isComplete() {
    return warnings.isEmpty();
  }

  private static <T> List<T> all(List<QueryPlan> plans, Function<QueryPlan, List<T>> part) {
    return plans.stream().map(part).flatMap(List::stream).toList();
  }
}
