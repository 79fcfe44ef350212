package dev.stackroll.analytics.journeys;

import com.carrotsearch.hppc.cursors.IntIntCursor;
import com.google.common.collect.Lists;
import dev.stackroll.analytics.journeys.JourneyScope.Extent;
import dev.stackroll.analytics.query.QueryBudget;
import dev.stackroll.analytics.query.QueryContext;
import dev.stackroll.analytics.query.model.DimensionFilter;
import dev.stackroll.analytics.query.model.MetricSubject;
import dev.stackroll.analytics.query.parse.DimensionFilterParser;
import dev.stackroll.analytics.query.parse.QueryResolver;
import dev.stackroll.filter.time.TimeParser;
import dev.stackroll.model.Problem;
import dev.stackroll.model.Text;
import dev.stackroll.model.TimeRange;
import dev.stackroll.model.analytics.Dimensions;
import dev.stackroll.model.analytics.Hit;
import dev.stackroll.model.query.EventChoice;
import dev.stackroll.model.query.ImpactQuery;
import dev.stackroll.model.query.ImpactResult;
import dev.stackroll.model.query.ImpactResult.Conversion;
import dev.stackroll.model.query.ImpactResult.PageSessions;
import dev.stackroll.model.query.ImpactResult.Verdict;
import dev.stackroll.model.query.QueryPlan;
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
 * Answers an impact query, by ranking stacks by the conversions that their sessions lack. A query
 * for one stack gives the figures of its row in that ranking.
 */
public final class ImpactRanker {
  private static final int PAGES_SHOWN = 10;

  /** For one stack, the other errors come last. They only say how many stacks are being judged. */
  private static final int ESSENTIAL_CHOICES = 4;

  private static final MetricSubject NO_GOAL =
      new MetricSubject(Hit.PAGEVIEW, new DimensionFilter.Not(DimensionFilter.always()));

  private static final Comparator<PageSessions> MOST_SESSIONS_FIRST =
      Comparator.comparingInt((PageSessions each) -> -each.sessions())
          .thenComparing(PageSessions::page, Comparator.nullsLast(Comparator.naturalOrder()));

  private final QueryContext context;
  private final ImpactQuery query;
  private final SessionTable table;
  private final Map<StackEncounters, Conversion> conversions = new HashMap<>();

  private ImpactRanker(QueryContext context, ImpactQuery query) {
    this.context = context;
    this.query = query;
    table = new SessionTable(context.budget());
  }

  public static Future<ImpactResult> execute(QueryContext context, ImpactQuery query) {
    var ranker = new ImpactRanker(context, query);
    ZoneId zone = context.zone(query.zone());
    TimeRange range = TimeParser.range(query.time(), query.now(), zone);
    QueryBudget budget = context.budget();
    return budget
        .compute(() -> ranker.scope(range, zone))
        .compose(
            scope ->
                scope.read(
                    query.segments(),
                    ESSENTIAL_CHOICES,
                    events -> new SessionTableReader(events, ranker.table).read()))
        .compose(budget.onWorker(plan -> ranker.result(range, zone, plan)));
  }

  private ImpactResult result(TimeRange range, ZoneId zone, QueryPlan plan) {
    return new ImpactResult(
        range, zone, table.size(), rows(), table.byStack.size(), withNoticeOfUnreachedGoal(plan));
  }

  private JourneyScope scope(TimeRange range, ZoneId zone) {
    var resolver = QueryResolver.of(context);
    MetricSubject pageviews = resolver.subject(EventChoice.of(Hit.PAGEVIEW));
    MetricSubject goal = query.goal() == null ? NO_GOAL : resolver.subject(query.goal());
    List<MetricSubject> subjects = Lists.newArrayList(JourneyScope.ANY_TRACKED, pageviews, goal);
    if (query.stackId() != null) {
      subjects.add(resolver.subject(EventChoice.ofStack(query.stackId())));
    }
    subjects.add(resolver.subject(EventChoice.of(Hit.ERROR)));
    DimensionFilter filter = DimensionFilterParser.parse(query.filter(), context.filterRules());
    filter.dimensions().forEach(this::requireSessionDimension);
    return new JourneyScope(
        context, range, zone, Extent.SESSION_STARTS, filter, subjects, SessionTable.DIMENSIONS);
  }

  private void requireSessionDimension(String name) {
    if (!Dimensions.OF_SESSION.contains(name)
        && !context.rules().sessionDimensions().contains(name)) {
      throw new Problem(
          Problem.Code.INVALID_FILTER,
          "Impact compares whole sessions, and %s is not a session's dimension. Filter by one such as entry_release, source or country."
              .formatted(Text.quoted(name)));
    }
  }

  private QueryPlan withNoticeOfUnreachedGoal(QueryPlan plan) {
    EventChoice goal = query.goal();
    if (goal == null || !table.converted.isEmpty()) {
      return plan;
    }
    String notice =
        "No session reached the goal, whose event is %s. Check its spelling."
            .formatted(Text.quoted(goal.event()));
    return QueryPlan.of(List.of(plan, QueryPlan.ofNotice(notice)));
  }

  private List<ImpactResult.StackImpact> rows() {
    var comparison = new ConversionComparison(table, context.budget());
    Function<StackEncounters, Conversion> conversion =
        stack -> {
          context.budget().requireRunning();
          return conversions.computeIfAbsent(stack, comparison::of);
        };
    String id = query.stackId();
    Stream<StackEncounters> shown =
        id != null
            ? Stream.of(table.byStack.getOrDefault(id, new StackEncounters(id)))
            : table.byStack.values().stream()
                .sorted(ranking(conversion))
                .skip(query.skip())
                .limit(query.limit());
    return shown
        .map(
            stack ->
                new ImpactResult.StackImpact(
                    stack.stackId,
                    stack.sessions.size(),
                    stack.visitors,
                    stack.sessionsEndedSoon,
                    pages(stack),
                    query.goal() == null ? null : conversion.apply(stack)))
        .toList();
  }

  /**
   * The shortfall of a small sample is mostly chance, so such stacks go last, ordered by their
   * sessions. With no goal, all stacks are ordered that way.
   */
  private Comparator<StackEncounters> ranking(Function<StackEncounters, Conversion> conversion) {
    Function<StackEncounters, Verdict> verdict =
        stack ->
            query.goal() != null && ConversionComparison.mayBeJudged(stack)
                ? conversion.apply(stack).verdict()
                : Verdict.SAMPLE_TOO_SMALL;
    return Comparator.comparing(verdict)
        .thenComparingDouble(
            stack ->
                verdict.apply(stack) == Verdict.SAMPLE_TOO_SMALL
                    ? -stack.sessions.size()
                    : -conversion.apply(stack).shortfall())
        .thenComparing(stack -> stack.stackId);
  }

  private List<PageSessions> pages(StackEncounters stack) {
    List<PageSessions> pages = new ArrayList<>();
    for (IntIntCursor page : stack.sessionsByPage()) {
      pages.add(new PageSessions(table.page(page.key), page.value));
    }
    return pages.stream().sorted(MOST_SESSIONS_FIRST).limit(PAGES_SHOWN).toList();
  }
}
