package dev.stackroll.api.analytics;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import com.google.common.collect.Maps;
import dev.stackroll.analytics.AnalyticsEndpoints;
import dev.stackroll.analytics.goals.Goal;
import dev.stackroll.analytics.goals.GoalStore;
import dev.stackroll.api.access.Need;
import dev.stackroll.api.json.InQuery;
import dev.stackroll.api.operation.Call;
import dev.stackroll.api.operation.Doc;
import dev.stackroll.api.operation.FormatParameter;
import dev.stackroll.api.operation.LimitParameter;
import dev.stackroll.api.operation.Reply;
import dev.stackroll.api.operation.Route;
import dev.stackroll.api.stacks.ReadSelectionFactory;
import dev.stackroll.catalog.stacks.Stacks;
import dev.stackroll.model.Stack;
import dev.stackroll.model.analytics.Dimensions;
import dev.stackroll.model.analytics.Hit;
import dev.stackroll.model.analytics.RollupDefinition;
import dev.stackroll.model.query.AnalyticsQuery;
import dev.stackroll.model.query.AnalyticsResult;
import dev.stackroll.model.query.ImpactQuery;
import dev.stackroll.model.query.ImpactResult;
import dev.stackroll.model.query.ListQuery;
import dev.stackroll.model.schema.Property;
import dev.stackroll.model.schema.Schema;
import dev.stackroll.model.schema.ShownIfNull;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import java.time.Clock;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Says what errors cost: for one stack, and as a ranking. */
@Doc(tag = "analytics", pathId = Doc.PathId.HEX, reply = "A correlation, not a cause.")
public record ImpactOperations(
    Vertx vertx, ReadSelectionFactory selections, Stacks stacks, GoalStore goals, Clock clock) {

  private static final String WITHOUT_SESSION = "events_without_session";
  private static final String NOTE =
      "This is a correlation. Sessions that meet an error may differ from the others in more than"
          + " the error.";

  @InQuery
  public record ImpactParameters(
      TrafficParameters traffic,
      @Property("A stored goal by its id or name, or else an event. By default, the first goal.")
          String goal) {}

  @InQuery
  public record RankingParameters(
      LimitParameter limit, @Property(min = 0) @Nullable Integer skip, FormatParameter format) {
    /** A file holds every row, unless the caller names a limit. */
    int rows() {
      boolean whole = format.wantsCsv() && limit.limit() == null;
      return whole ? Integer.MAX_VALUE : limit.upTo(ListQuery.MAX_LIMIT);
    }
  }

  @Schema(name = "StackImpact")
  public record StackReply(@JsonUnwrapped ImpactRow row, @JsonUnwrapped Basis basis) {}

  @Schema(name = "ImpactRanking")
  public record RankingReply(int totalRows, List<ImpactRow> rows, @JsonUnwrapped Basis basis) {}

  @Schema(name = "ImpactBasis")
  public record Basis(
      RangeReply range,
      String timeZone,
      @ShownIfNull @Nullable StudiedGoal goal,
      long totalSessions,
      @Property("Errors that found no session, and so are in no figure.") long eventsWithoutSession,
      @Property("The chance that the intervals of all stacks hold at once.") double confidence,
      String note,
      PlanReply plan) {}

  @Schema(optional = true)
  public record StudiedGoal(String name, String event, @ShownIfNull @Nullable String page) {}

  private record Study(ImpactResult result, Basis basis) {}

  @Route(at = "GET /api/v2/stacks/{id}/impact", needs = Need.READ)
  @Doc(
      summary = "Compare the sessions that met a stack with the others on the same pages",
      tag = "stacks")
  public Future<StackReply> getStackImpact(Call call, ImpactParameters asked) {
    return selections.stackInPath(call).compose(stack -> impactOf(stack, call, asked));
  }

  @Route(at = "GET /api/v2/projects/{project}/analytics/impact", needs = Need.READ)
  @Doc(
      summary = "Rank error stacks by the conversions that their sessions lack",
      replyHeader = PlanReply.WARNING_HEADER_DOC)
  public Future<Reply<RankingReply>> rankImpact(
      Call call, ImpactParameters asked, RankingParameters ranking) {
    int skip = requireNonNullElse(ranking.skip(), 0);
    return findGoal(call.projectId(), asked.goal().strip())
        .compose(
            goal -> {
              ImpactQuery query = query(call, asked, goal, null, skip, ranking.rows());
              return ranking.format().wantsCsv()
                  ? AnalyticsEndpoints.IMPACT.ask(vertx, query).compose(this::download)
                  : study(query, goal).compose(this::rank);
            });
  }

  private Future<StackReply> impactOf(Stack stack, Call call, ImpactParameters asked) {
    return findGoal(stack.projectId(), asked.goal().strip())
        .compose(goal -> study(query(call, asked, goal, stack, 0, 1), goal))
        .map(
            done -> new StackReply(ImpactRow.of(done.result().rows().get(0), stack), done.basis()));
  }

  private Future<Reply<RankingReply>> rank(Study study) {
    return rowsOf(study.result())
        .map(rows -> Reply.of(new RankingReply(study.result().totalRows(), rows, study.basis())));
  }

  private Future<Reply<RankingReply>> download(ImpactResult result) {
    return rowsOf(result)
        .compose(rows -> PlanReply.download("impact", ImpactRow.table(rows), result.plan()));
  }

  /** A deleted stack gets no row, though its events take some seconds to go. */
  private Future<List<ImpactRow>> rowsOf(ImpactResult result) {
    Map<String, ImpactResult.StackImpact> byId =
        Maps.uniqueIndex(result.rows(), ImpactResult.StackImpact::stackId);
    Function<Stack, ImpactRow> row =
        stack -> ImpactRow.of(requireNonNull(byId.get(stack.id())), stack);
    return stacks.loadParts(List.copyOf(byId.keySet()), row);
  }

  private Future<Study> study(ImpactQuery query, Optional<Goal> goal) {
    Future<ImpactResult> impact = AnalyticsEndpoints.IMPACT.ask(vertx, query);
    Future<AnalyticsResult> sessionless =
        AnalyticsEndpoints.QUERY.ask(vertx, errorsWithoutSession(query));
    return Future.all(impact, sessionless)
        .map(
            both -> new Study(impact.result(), basis(impact.result(), goal, sessionless.result())));
  }

  private static Basis basis(
      ImpactResult result, Optional<Goal> goal, AnalyticsResult sessionless) {
    return new Basis(
        RangeReply.of(result.range()),
        result.zone().getId(),
        goal.map(each -> new StudiedGoal(each.name(), each.event(), each.page())).orElse(null),
        result.sessions(),
        (long) sessionless.totals().get(WITHOUT_SESSION),
        ImpactResult.CONFIDENCE,
        NOTE,
        PlanReply.of(result.plan()));
  }

  private static AnalyticsQuery errorsWithoutSession(ImpactQuery query) {
    String stackId = query.stackId();
    return AnalyticsQuery.of(query.projectId(), query.now(), query.ticket())
        .time(query.time())
        .zone(query.zone())
        .metrics(List.of(WITHOUT_SESSION))
        .event(stackId == null ? Hit.ERROR : RollupDefinition.ANY_STACKED)
        .filter(stackId == null ? "" : Dimensions.STACK + ":" + stackId)
        .build();
  }

  private ImpactQuery query(
      Call call,
      ImpactParameters asked,
      Optional<Goal> goal,
      @Nullable Stack stack,
      int skip,
      int limit) {
    TrafficParameters traffic = asked.traffic();
    return new ImpactQuery(
        stack == null ? call.projectId() : stack.projectId(),
        clock.instant(),
        call.ticket(),
        traffic.time(),
        traffic.zone().named().orElse(null),
        goal.map(Goal::events).orElse(null),
        traffic.filter(),
        traffic.segments(),
        stack == null ? null : stack.id(),
        skip,
        limit);
  }

  /** Text that names no stored goal is taken for an event. No text stands for the first goal. */
  private Future<Optional<Goal>> findGoal(long projectId, String asked) {
    Predicate<Goal.Stored> isAsked =
        stored -> List.of("", Long.toString(stored.id()), stored.goal().name()).contains(asked);
    Optional<Goal> event =
        asked.isEmpty() ? Optional.empty() : Optional.of(new Goal(asked, asked, null, null));
    return goals
        .list(projectId)
        .map(
            all -> all.stream().filter(isAsked).map(Goal.Stored::goal).findFirst().or(() -> event));
  }
}
