package dev.stackroll.http;

import static dev.stackroll.http.Route.API;
import static dev.stackroll.http.Route.PROJECT_API;
import static dev.stackroll.model.Problem.Code.INVALID_REQUEST;

import com.google.common.base.Splitter;
import dev.stackroll.catalog.AnalyticsRules;
import dev.stackroll.catalog.StackOccurrences;
import dev.stackroll.catalog.StackOccurrences.Interval;
import dev.stackroll.filter.TimeParser;
import dev.stackroll.http.Route.Need;
import dev.stackroll.model.Problem;
import dev.stackroll.model.Stack;
import dev.stackroll.model.Text;
import dev.stackroll.model.TimeRange;
import dev.stackroll.model.analytics.Rules;
import dev.stackroll.model.analytics.Tier;
import dev.stackroll.model.bus.Endpoint;
import dev.stackroll.model.bus.ListQuery;
import dev.stackroll.model.bus.Page;
import dev.stackroll.model.bus.Queries;
import dev.stackroll.model.bus.Selection;
import dev.stackroll.model.bus.StackBreakdown;
import dev.stackroll.model.bus.StackRollup;
import dev.stackroll.model.bus.StackSparklines;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import java.util.Arrays;
import java.util.List;

/** Ranks, lists and shows stacks. */
final class StackRoutes {
  private final Vertx vertx;
  private final StackOccurrences occurrences;
  private final AnalyticsRules rules;
  private final Reads reads;
  private final Rankings rankings;

  StackRoutes(Vertx vertx, Backend backend) {
    this.vertx = vertx;
    this.rules = backend.analytics().rules();
    this.occurrences = backend.occurrences();
    this.reads = new Reads(backend);
    this.rankings = new Rankings(vertx, reads);
  }

  List<Route> routes() {
    ParameterNames selection = ParameterNames.SELECTION;
    ParameterNames list = selection.and(ParameterNames.PAGING);
    ParameterNames ranking = list.and("format").tolerating("mode");
    // A ranking's own parameters can be sent on to its stats.
    ParameterNames stats = selection.tolerating("sort", "limit", "before", "after", "include");
    return List.of(
        Route.get(API + "/stack-rollups", Need.READ, this::rank).taking(ranking),
        Route.get(PROJECT_API + "/stack-rollups", Need.READ, this::rank).taking(ranking),
        Route.get(API + "/stack-rollups/stats", Need.READ, this::stats).taking(stats),
        Route.get(PROJECT_API + "/stack-rollups/stats", Need.READ, this::stats).taking(stats),
        Route.get(API + "/stack-rollups/sparklines", Need.READ, this::sparklines)
            .taking(selection.and("ids")),
        Route.get(PROJECT_API + "/stack-rollups/sparklines", Need.READ, this::sparklines)
            .taking(selection.and("ids")),
        Route.get(API + "/stacks", Need.READ, this::list).taking(list.and("mode")),
        Route.get(PROJECT_API + "/stacks", Need.READ, this::list).taking(list.and("mode")),
        Route.get(API + "/stacks/:id", Need.READ, this::show)
            .taking(ParameterNames.NONE.tolerating("offset")),
        Route.get(API + "/stacks/:id/breakdown", Need.READ, this::breakdown)
            .taking(selection.and("by", "limit")),
        Route.get(API + "/stacks/:id/occurrences", Need.READ, this::occurrences)
            .taking(ParameterNames.TIME.and("interval").tolerating("filter")));
  }

  private Future<Reply> rank(Call call) {
    // The rows are summaries either way, but an older mode must not pass for a sort.
    Reads.wantsSummaries(call);
    return Download.wantsCsv(call)
        ? RankingDownload.of(vertx, reads, call)
        : rollups(call, Queries.RANK_STACKS);
  }

  private Future<Reply> stats(Call call) {
    return rankings.stats(call.caller(), call.parameters()).map(Reply::ok);
  }

  private Future<Reply> sparklines(Call call) {
    List<String> ids =
        Splitter.on(',')
            .trimResults()
            .omitEmptyStrings()
            .splitToList(call.parameters().find("ids").orElse(""));
    if (ids.isEmpty() || ids.size() > StackSparklines.MAX_STACKS) {
      throw new Problem(
          INVALID_REQUEST,
          "The parameter ids takes 1 to %d stack ids, joined by commas."
              .formatted(StackSparklines.MAX_STACKS));
    }
    return reads
        .selection(call)
        .compose(
            selection -> Queries.SPARKLINES.ask(vertx, new StackSparklines.Query(selection, ids)))
        .map(lines -> Reply.ok(DetailViews.sparklines(lines)));
  }

  private Future<Reply> breakdown(Call call) {
    StackBreakdown.By by = by(call.parameters().find("by").orElse(""));
    int limit = Reads.limit(call.parameters(), StackBreakdown.MAX_LIMIT);
    return reads
        .stack(call)
        .compose(stack -> reads.selection(call, stack))
        .compose(
            selection ->
                Queries.BREAKDOWN.ask(vertx, new StackBreakdown.Query(selection, by, limit)))
        .map(breakdown -> Reply.ok(DetailViews.breakdown(breakdown)));
  }

  private static StackBreakdown.By by(String text) {
    return Arrays.stream(StackBreakdown.By.values())
        .filter(by -> by.name().equalsIgnoreCase(text))
        .findFirst()
        .orElseThrow(
            () ->
                new Problem(
                    INVALID_REQUEST,
                    "The parameter by must be release, environment, browser, os or page."));
  }

  private Future<Reply> list(Call call) {
    if (Reads.wantsSummaries(call)) {
      return rollups(call, Queries.SUMMARISE_STACKS);
    }
    return reads
        .selection(call)
        .compose(
            selection ->
                Queries.LIST_STACKS.ask(vertx, Reads.listQuery(call.parameters(), selection)))
        .map(page -> Links.page(call, page, Views::stack));
  }

  private Future<Reply> rollups(Call call, Endpoint<ListQuery, Page<StackRollup>> endpoint) {
    return rankings
        .page(call.caller(), call.parameters(), endpoint)
        .map(page -> Links.page(call, page, row -> row));
  }

  private Future<Reply> show(Call call) {
    return reads.stack(call).map(stack -> Reply.ok(Views.stack(stack)));
  }

  private Future<Reply> occurrences(Call call) {
    Interval interval =
        call.parameters().find("interval").map(StackRoutes::interval).orElse(Interval.DAY);
    if (call.parameters().find("filter").isPresent()) {
      throw new Problem(
          INVALID_REQUEST,
          "Occurrences count all of a stack's events. To filter, use /api/v2/stack-rollups/stats.");
    }
    return reads
        .stack(call)
        .compose(stack -> buckets(call, stack, interval))
        .map(buckets -> Reply.list(buckets, Views::occurrences));
  }

  private Future<List<StackOccurrences.Bucket>> buckets(Call call, Stack stack, Interval interval) {
    return reads
        .selection(call, stack)
        .compose(
            selection ->
                rules
                    .current(stack.projectId())
                    .compose(
                        found ->
                            occurrences.read(
                                stack.id(),
                                interval,
                                keptPart(selection, interval, found),
                                found.zone())));
  }

  private static TimeRange keptPart(Selection selection, Interval interval, Rules rules) {
    TimeRange asked = TimeParser.range(selection.time(), selection.now(), selection.zone());
    Tier tier = interval == Interval.DAY ? Tier.DAY : Tier.HOUR;
    return asked.from(
        tier.startOf(
            rules.retention().firstBucket(tier, selection.now(), rules.zone()), rules.zone()));
  }

  private static Interval interval(String text) {
    return Arrays.stream(Interval.values())
        .filter(interval -> interval.key().equalsIgnoreCase(text))
        .findFirst()
        .orElseThrow(
            () ->
                new Problem(
                    INVALID_REQUEST,
                    "The interval %s is unknown. Use hour or day.".formatted(Text.quoted(text))));
  }
}
