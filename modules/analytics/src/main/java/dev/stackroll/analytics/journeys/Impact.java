package dev.stackroll.analytics.journeys;

import static java.util.Objects.requireNonNullElse;

import com.carrotsearch.hppc.cursors.IntIntCursor;
import dev.stackroll.analytics.query.Journeys;
import dev.stackroll.analytics.query.QueryContext;
import dev.stackroll.filter.TimeParser;
import dev.stackroll.model.Problem;
import dev.stackroll.model.Text;
import dev.stackroll.model.TimeRange;
import dev.stackroll.model.analytics.Dimensions;
import dev.stackroll.model.analytics.Hit;
import dev.stackroll.model.bus.EventChoice;
import dev.stackroll.model.bus.ImpactQuery;
import dev.stackroll.model.bus.ImpactResult;
import dev.stackroll.model.bus.QueryPlan;
import io.vertx.core.Future;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * Ranks stacks by the conversions that their sessions lack. One stack's figures are those of its
 * row in the ranking.
 */
public final class Impact {
  private static final int PAGES_SHOWN = 10;

  private final QueryContext context;
  private final ImpactQuery query;
  private final SessionTable table;
  private final Map<Encounters, ImpactResult.Conversion> conversions = new HashMap<>();

  public Impact(QueryContext context, ImpactQuery query) {
    this.context = context;
    this.query = query;
    table = new SessionTable(context.run());
  }

  public Future<ImpactResult> find() {
    ZoneId zone = context.zone(query.zone());
    TimeRange range = TimeParser.range(query.time(), query.now(), zone);
    return context
        .run()
        .compute(() -> journeys(range, zone))
        .compose(
            journeys -> journeys.follow(Journeys.Extent.SESSION_STARTS, query.segments(), table))
        .compose(
            plan ->
                context
                    .run()
                    .compute(
                        () ->
                            new ImpactResult(
                                range,
                                zone,
                                table.size(),
                                rows(),
                                table.byStack.size(),
                                withNotice(plan))));
  }

  private Journeys journeys(TimeRange range, ZoneId zone) {
    EventChoice views = EventChoice.of(Hit.PAGEVIEW);
    List<EventChoice> choices =
        new ArrayList<>(
            List.of(
                Journeys.ANY_TRACKED,
                views,
                requireNonNullElse(query.goal(), views),
                EventChoice.of(Hit.ERROR)));
    if (query.stackId() != null) {
      choices.add(EventChoice.ofStack(query.stackId()));
    }
    var journeys =
        new Journeys(context, range, zone, query.filter(), choices, SessionTable.DIMENSIONS);
    journeys
        .filteredDimensions()
        .filter(
            name ->
                !Dimensions.OF_SESSION.contains(name)
                    && !context.rules().sessionDimensions().contains(name))
        .findFirst()
        .ifPresent(
            name -> {
              throw new Problem(
                  Problem.Code.INVALID_FILTER,
                  "Impact compares whole sessions, and %s is not a session's dimension. Filter by one such as entry_release, source or country."
                      .formatted(Text.quoted(name)));
            });
    return journeys;
  }

  private QueryPlan withNotice(QueryPlan plan) {
    EventChoice goal = query.goal();
    if (goal == null || !table.converted.isEmpty()) {
      return plan;
    }
    String notice =
        "No session reached the goal, whose event is %s. Check its spelling."
            .formatted(Text.quoted(goal.event()));
    return QueryPlan.of(
        List.of(plan, new QueryPlan(List.of(), List.of(), List.of(), List.of(notice))));
  }

  private List<ImpactResult.OfStack> rows() {
    var comparisons = new Comparisons(table, context.run());
    Function<Encounters, ImpactResult.Conversion> conversion =
        stack -> {
          context.run().requireRunning();
          return conversions.computeIfAbsent(stack, comparisons::of);
        };
    String id = query.stackId();
    Stream<Encounters> shown =
        id != null
            ? Stream.of(table.byStack.getOrDefault(id, new Encounters(id)))
            : table.byStack.values().stream()
                .sorted(ranking(conversion))
                .skip(query.skip())
                .limit(query.limit());
    return shown
        .map(
            stack ->
                new ImpactResult.OfStack(
                    stack.stackId,
                    stack.sessions.size(),
                    stack.visitors,
                    stack.ended,
                    pages(stack),
                    query.goal() == null ? null : conversion.apply(stack)))
        .toList();
  }

  /**
   * The shortfall of too small a sample is mostly chance, so those go last, by their sessions. With
   * no goal, all do.
   */
  private Comparator<Encounters> ranking(Function<Encounters, ImpactResult.Conversion> conversion) {
    Function<Encounters, ImpactResult.Verdict> verdict =
        stack ->
            query.goal() != null && Comparisons.mayBeJudged(stack)
                ? conversion.apply(stack).verdict()
                : ImpactResult.Verdict.SAMPLE_TOO_SMALL;
    return Comparator.comparing(verdict)
        .thenComparingDouble(
            stack ->
                verdict.apply(stack) == ImpactResult.Verdict.SAMPLE_TOO_SMALL
                    ? -stack.sessions.size()
                    : -conversion.apply(stack).shortfall())
        .thenComparing(stack -> stack.stackId);
  }

  private List<ImpactResult.OnPage> pages(Encounters stack) {
    List<ImpactResult.OnPage> pages = new ArrayList<>();
    for (IntIntCursor page : stack.sessionsByPage()) {
      pages.add(new ImpactResult.OnPage(table.page(page.key), page.value));
    }
    return pages.stream()
        .sorted(
            Comparator.comparingInt((ImpactResult.OnPage each) -> -each.sessions())
                .thenComparing(
                    ImpactResult.OnPage::page, Comparator.nullsLast(Comparator.naturalOrder())))
        .limit(PAGES_SHOWN)
        .toList();
  }
}
