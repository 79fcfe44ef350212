package dev.stackroll.api.analytics;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import com.google.common.collect.Lists;
import dev.stackroll.analytics.AnalyticsEndpoints;
import dev.stackroll.api.access.Need;
import dev.stackroll.api.operation.Call;
import dev.stackroll.api.operation.Doc;
import dev.stackroll.api.operation.Route;
import dev.stackroll.filter.time.TimeZoneParser;
import dev.stackroll.model.query.EventChoice;
import dev.stackroll.model.query.FunnelQuery;
import dev.stackroll.model.query.FunnelResult;
import dev.stackroll.model.query.ListQuery;
import dev.stackroll.model.schema.Property;
import dev.stackroll.model.schema.Schema;
import dev.stackroll.model.schema.ShownIfNull;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Counts how far visitors got through ordered steps. */
@Doc(tag = "analytics")
public record FunnelOperations(Vertx vertx, Clock clock) {
  @Schema(name = "FunnelQuery", closed = true)
  public record FunnelRequest(
      @Property(byDefault = "30d") String time,
      @Nullable String timeZone,
      @Nullable String offset,
      @Property(oneOrMany = true, minItems = 2, maxItems = 64) List<EventChoiceJson> steps,
      @Property(value = "From the first step. Without it, all steps lie in one session.", min = 0)
          @Nullable Double windowMinutes,
      @Property(
              value = "Holds for every step that has its dimensions.",
              exact = true,
              optional = true)
          String filter,
      @Property(oneOrMany = true, optional = true, maxItems = SegmentRequest.MAX_PER_QUERY)
          List<SegmentRequest> segments,
      @Property(
              value = "A dimension. It divides the funnel from the first step that has it.",
              optional = true)
          String breakdown,
      @Property(value = "Of the breakdown.", byDefault = "100", min = 1, max = ListQuery.MAX_LIMIT)
          int limit) {
    FunnelQuery query(long projectId, Instant now, String ticket) {
      return new FunnelQuery(
          projectId,
          now,
          ticket,
          time,
          TimeZoneParser.parse(timeZone, offset).orElse(null),
          steps.stream().map(EventChoiceJson::choice).toList(),
          windowMinutes == null ? null : Duration.ofMillis(Math.round(windowMinutes * 60_000)),
          filter,
          segments.stream().map(SegmentRequest::segment).toList(),
          breakdown,
          limit);
    }
  }

  @Schema(name = "Funnel")
  public record FunnelReply(
      RangeReply range,
      String timeZone,
      List<Step> steps,
      List<BreakdownRow> rows,
      int totalRows,
      PlanReply plan) {}

  public record Step(@JsonUnwrapped EventChoiceJson events, @JsonUnwrapped Figures figures) {}

  public record BreakdownRow(
      @Property(types = "string, null") Map<String, @Nullable String> dimensions,
      List<Figures> steps) {}

  @Schema(name = "FunnelFigures")
  public record Figures(
      long visitors,
      @ShownIfNull @Nullable Number rateFromFirst,
      @ShownIfNull @Nullable Number rateFromPrevious,
      @Property("Those who reached the step before and not this one.") long dropOff) {
    static Figures at(int step, List<Long> visitors) {
      long reached = visitors.get(step);
      long before = visitors.get(Math.max(0, step - 1));
      return new Figures(
          reached, rate(reached, visitors.get(0)), rate(reached, before), before - reached);
    }

    private static @Nullable Number rate(long part, long whole) {
      return whole == 0 ? null : MetricValues.plain((double) part / whole);
    }
  }

  @Route(at = "POST /api/v2/projects/{project}/analytics/funnel", needs = Need.READ)
  @Doc(summary = "Count how far visitors got through ordered steps", reply = "Those at each step.")
  public Future<FunnelReply> queryFunnel(Call call, FunnelRequest request) {
    FunnelQuery query = request.query(call.projectId(), clock.instant(), call.ticket());
    return AnalyticsEndpoints.FUNNEL.ask(vertx, query).map(result -> reply(query, result));
  }

  private static FunnelReply reply(FunnelQuery query, FunnelResult result) {
    List<Step> steps = new ArrayList<>();
    for (EventChoice events : query.steps()) {
      steps.add(new Step(EventChoiceJson.of(events), Figures.at(steps.size(), result.visitors())));
    }
    return new FunnelReply(
        RangeReply.of(result.range()),
        result.zone().getId(),
        steps,
        Lists.transform(result.rows(), part -> row(query, part)),
        result.totalRows(),
        PlanReply.of(result.plan()));
  }

  private static BreakdownRow row(FunnelQuery query, FunnelResult.BreakdownRow part) {
    Map<String, @Nullable String> dimensions = new HashMap<>();
    dimensions.put(query.breakdown(), part.value());
    IntStream steps = IntStream.range(0, query.steps().size());
    return new BreakdownRow(
        dimensions, steps.mapToObj(i -> Figures.at(i, part.visitors())).toList());
  }
}
