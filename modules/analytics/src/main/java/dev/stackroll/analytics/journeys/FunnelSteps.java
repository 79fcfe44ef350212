package dev.stackroll.analytics.journeys;

import com.google.common.collect.Sets;
import dev.stackroll.analytics.query.DimensionNames;
import dev.stackroll.analytics.query.QueryContext;
import dev.stackroll.analytics.query.execute.DimensionProbe;
import dev.stackroll.analytics.query.execute.GoalNameResolver;
import dev.stackroll.analytics.query.model.DimensionFilter;
import dev.stackroll.analytics.query.model.LackedDimensions;
import dev.stackroll.analytics.query.model.MetricSubject;
import dev.stackroll.analytics.query.parse.DimensionFilterParser;
import dev.stackroll.analytics.query.parse.QueryResolver;
import dev.stackroll.model.TimeRange;
import dev.stackroll.model.query.AnalyticsQuery;
import dev.stackroll.model.query.FunnelQuery;
import io.vertx.core.Future;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.IntStream;

/**
 * What each step of a funnel looks for. A dimension that only some steps have, such as a purchase's
 * plan, narrows and divides only those.
 *
 * @param filter holds for every step
 * @param breakdown has the one dimension that divides the funnel, or none
 * @param dividingStep the first step whose events have that dimension, counted from 0
 */
record FunnelSteps(
    DimensionFilter filter,
    List<MetricSubject> subjects,
    List<String> breakdown,
    int dividingStep) {

  private record Step(MetricSubject subject, Set<String> lacked) {}

  static Future<FunnelSteps> resolve(
      QueryContext context, FunnelQuery query, TimeRange range, ZoneId zone) {
    return context
        .budget()
        .compute(() -> asTyped(context, query))
        .compose(typed -> typed.lookUpSteps(context, range, zone).map(typed::fittedTo));
  }

  /** Gives an event's value for the breakdown. It is empty if there is no breakdown. */
  Optional<String> valueOf(JourneyEvent event) {
    return breakdown.isEmpty() ? Optional.empty() : Optional.ofNullable(event.values().get(0));
  }

  private static FunnelSteps asTyped(QueryContext context, FunnelQuery query) {
    var resolver = QueryResolver.of(context);
    return new FunnelSteps(
        DimensionFilterParser.parse(query.filter(), context.filterRules()),
        query.steps().stream().map(resolver::subject).toList(),
        query.breakdown().isBlank()
            ? List.of()
            : List.of(DimensionNames.require(query.breakdown())),
        0);
  }

  private Future<List<Step>> lookUpSteps(QueryContext context, TimeRange range, ZoneId zone) {
    var probe = new DimensionProbe(context, AnalyticsQuery.Source.RAW, List.of(), zone);
    List<Step> steps = new ArrayList<>();
    Function<MetricSubject, Future<Void>> addStep =
        subject ->
            probe
                .lackedBy(subject, inDoubtAfter(steps), range)
                .map(lacked -> steps.add(new Step(subject, lacked)))
                .mapEmpty();
    return new GoalNameResolver(context)
        .namedBy(subjects)
        .map(goals -> subjects.stream().map(goals::resolve).toList())
        .compose(resolved -> context.budget().inSequence(resolved, addStep))
        .map(steps);
  }

  /** Once a step divides the funnel, it does not matter whether the later ones could. */
  private List<String> inDoubtAfter(List<Step> earlier) {
    boolean isDivided = earlier.stream().anyMatch(this::canDivide);
    return DimensionProbe.inDoubt(isDivided ? List.of() : breakdown, filter);
  }

  private boolean canDivide(Step step) {
    return step.lacked().stream().noneMatch(breakdown::contains);
  }

  private FunnelSteps fittedTo(List<Step> steps) {
    int first =
        IntStream.range(0, steps.size())
            .filter(index -> canDivide(steps.get(index)))
            .findFirst()
            .orElse(0);
    // A dimension that no step has still filters, or a mistyped one would seem to match everybody.
    Set<String> lackedByAll =
        steps.stream().map(Step::lacked).reduce(Sets::intersection).orElseThrow();
    List<LackedDimensions> waivers =
        steps.stream()
            .map(step -> new LackedDimensions(Sets.difference(step.lacked(), lackedByAll)))
            .toList();
    if (waivers.stream().noneMatch(waiver -> waiver.areAskedBy(filter))) {
      return new FunnelSteps(filter, steps.stream().map(Step::subject).toList(), breakdown, first);
    }
    List<MetricSubject> filtered = new ArrayList<>();
    for (int index = 0; index < steps.size(); index++) {
      MetricSubject subject = steps.get(index).subject();
      DimensionFilter own = subject.where().and(waivers.get(index).waivedIn(filter));
      filtered.add(new MetricSubject(subject.event(), own));
    }
    return new FunnelSteps(DimensionFilter.always(), filtered, breakdown, first);
  }
}
