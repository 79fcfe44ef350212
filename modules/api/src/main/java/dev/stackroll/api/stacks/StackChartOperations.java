package dev.stackroll.api.stacks;

import com.google.common.base.Splitter;
import com.google.common.collect.Lists;
import dev.stackroll.api.Refusal;
import dev.stackroll.api.access.Caller;
import dev.stackroll.api.access.Need;
import dev.stackroll.api.json.InQuery;
import dev.stackroll.api.operation.Call;
import dev.stackroll.api.operation.Doc;
import dev.stackroll.api.operation.LimitParameter;
import dev.stackroll.api.operation.Reply;
import dev.stackroll.api.operation.Route;
import dev.stackroll.catalog.projects.AnalyticsRulesStore;
import dev.stackroll.catalog.stacks.StackOccurrences;
import dev.stackroll.filter.time.TimeParser;
import dev.stackroll.model.Stack;
import dev.stackroll.model.TimeRange;
import dev.stackroll.model.analytics.RollupTier;
import dev.stackroll.model.query.ReadSelection;
import dev.stackroll.model.query.StackBreakdown;
import dev.stackroll.model.query.StackSparklines;
import dev.stackroll.model.query.StackStats;
import dev.stackroll.model.schema.Property;
import dev.stackroll.model.schema.Schema;
import dev.stackroll.search.endpoints.QueryEndpoints;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import java.time.Instant;
import java.time.ZoneId;
import java.util.List;
import java.util.function.Supplier;

/** Totals the events of stacks, and charts them over time or by one field. */
@Doc(tag = "stacks", pathId = Doc.PathId.HEX)
public record StackChartOperations(
    Vertx vertx,
    ReadSelectionFactory selections,
    StackOccurrences occurrences,
    AnalyticsRulesStore rules) {
  @InQuery
  public record SparklineParameters(
      @Property(value = "Up to 100 stack ids, joined by commas.", required = true) String ids) {}

  @InQuery
  public record BreakdownParameters(
      @Property(required = true) StackBreakdown.By by, LimitParameter limit) {}

  @InQuery
  public record OccurrenceParameters(
      @Property(byDefault = "day") StackOccurrences.Interval interval,
      @Property(hidden = true) String filter) {}

  @Schema(name = "Occurrences")
  public record OccurrencesReply(
      @Property("The start of the hour or day.") Instant date,
      long total,
      Instant firstOccurrence,
      Instant lastOccurrence) {
    static OccurrencesReply of(StackOccurrences.Bucket bucket) {
      return new OccurrencesReply(
          bucket.start(), bucket.total(), bucket.firstOccurrence(), bucket.lastOccurrence());
    }
  }

  /** It ignores paging, so that a ranking's own parameters can be sent on to it. */
  @Route(
      at = "GET /api/v2/stack-rollups/stats",
      needs = Need.READ,
      ignores = {"sort", "limit", "before", "after", "include"})
  @Route.AlsoInProject("getProjectStackStats")
  @Doc(
      summary = "Total and chart the matching events",
      reply = "The totals and the chart.",
      replyHeader = FilterWarnings.HEADER_DOC)
  public Future<Reply<StackStats>> getStackStats(Call call, SelectionParameters asked) {
    return warned(asked, () -> stats(call.caller(), asked));
  }

  public Future<StackStats> stats(Caller caller, SelectionParameters asked) {
    return selections
        .of(caller, asked)
        .compose(selection -> QueryEndpoints.STACK_STATS.ask(vertx, selection));
  }

  @Route(at = "GET /api/v2/stack-rollups/sparklines", needs = Need.READ)
  @Route.AlsoInProject("getProjectStackSparklines")
  @Doc(
      summary = "Chart the matching events of each of some stacks",
      reply = "The buckets are those of the stats route.",
      replyHeader = FilterWarnings.HEADER_DOC)
  public Future<Reply<StackSparklines>> getStackSparklines(
      Call call, SelectionParameters asked, SparklineParameters stacks) {
    List<String> ids = Splitter.on(',').trimResults().omitEmptyStrings().splitToList(stacks.ids());
    if (ids.isEmpty() || ids.size() > StackSparklines.MAX_STACKS) {
      throw Refusal.invalidRequest(
          "The parameter ids takes 1 to %d stack ids, joined by commas."
              .formatted(StackSparklines.MAX_STACKS));
    }
    return selections
        .of(call.caller(), asked)
        .map(selection -> new StackSparklines.Query(selection, ids))
        .compose(query -> warned(asked, () -> QueryEndpoints.SPARKLINES.ask(vertx, query)));
  }

  @Route(at = "GET /api/v2/stacks/{id}/breakdown", needs = Need.READ)
  @Doc(
      summary = "Divide a stack's matching events by one field",
      reply = "Each is in one row.",
      replyHeader = FilterWarnings.HEADER_DOC)
  public Future<Reply<StackBreakdown>> getStackBreakdown(
      Call call, SelectionParameters asked, BreakdownParameters breakdown) {
    int limit = breakdown.limit().upTo(StackBreakdown.MAX_LIMIT);
    return selections
        .stackInPath(call)
        .compose(stack -> selections.within(stack, asked))
        .map(selection -> new StackBreakdown.Query(selection, breakdown.by(), limit))
        .compose(query -> warned(asked, () -> QueryEndpoints.BREAKDOWN.ask(vertx, query)));
  }

  @Route(at = "GET /api/v2/stacks/{id}/occurrences", needs = Need.READ)
  @Doc(
      summary = "Count a stack's events by UTC hour, or by day in the project's zone",
      reply =
          "The whole buckets that overlap the range and hold an event, ascending; up to 10,000.")
  public Future<List<OccurrencesReply>> getStackOccurrences(
      Call call, TimeParameters time, OccurrenceParameters asked) {
    if (!asked.filter().isEmpty()) {
      throw Refusal.invalidRequest(
          "Occurrences count all of a stack's events. To filter, use /api/v2/stack-rollups/stats.");
    }
    return selections
        .stackInPath(call)
        .compose(
            stack ->
                selections
                    .within(stack, new SelectionParameters(time, ""))
                    .compose(selection -> keptBuckets(stack, selection, asked.interval())))
        .map(buckets -> Lists.transform(buckets, OccurrencesReply::of));
  }

  /** Buckets past their retention are left out, even if no sweep has removed them yet. */
  private Future<List<StackOccurrences.Bucket>> keptBuckets(
      Stack stack, ReadSelection selection, StackOccurrences.Interval interval) {
    TimeRange asked = TimeParser.range(selection.time(), selection.now(), selection.zone());
    RollupTier tier = interval == StackOccurrences.Interval.DAY ? RollupTier.DAY : RollupTier.HOUR;
    return rules
        .current(stack.projectId())
        .compose(
            current -> {
              ZoneId zone = current.zone();
              Instant first = current.retention().firstBucket(tier, selection.now(), zone);
              TimeRange kept = asked.from(tier.startOf(first, zone));
              return occurrences.read(stack.id(), interval, kept, zone);
            });
  }

  private <T> Future<Reply<T>> warned(SelectionParameters asked, Supplier<Future<T>> read) {
    return FilterWarnings.inHeader(vertx, asked.filter(), () -> read.get().map(Reply::of));
  }
}
