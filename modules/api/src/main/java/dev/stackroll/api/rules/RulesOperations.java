package dev.stackroll.api.rules;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import dev.stackroll.analytics.rules.RetainedData;
import dev.stackroll.analytics.rules.RetentionLosses;
import dev.stackroll.analytics.rules.RuleChanges;
import dev.stackroll.analytics.rules.RulesDraft;
import dev.stackroll.api.Refusal;
import dev.stackroll.api.access.Need;
import dev.stackroll.api.json.Edit;
import dev.stackroll.api.json.InQuery;
import dev.stackroll.api.operation.Call;
import dev.stackroll.api.operation.Doc;
import dev.stackroll.api.operation.Route;
import dev.stackroll.catalog.projects.AnalyticsRulesStore;
import dev.stackroll.model.Problem;
import dev.stackroll.model.schema.Property;
import dev.stackroll.model.schema.Schema;
import io.vertx.core.Future;
import java.time.Clock;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Shows and changes a project's zone, session rules and retention. */
@Doc(tag = "rules")
public record RulesOperations(
    AnalyticsRulesStore rules, RuleChanges changes, RetentionLosses losses, Clock clock) {
  @InQuery
  public record ChangeParameters(
      @Property(
              value = "Gives the reply that the change would get, and changes nothing.",
              as = Boolean.class,
              byDefault = "false")
          @Nullable String dryRun) {}

  public record ChangeReply(@JsonUnwrapped RulesBody rules, Removed removed) {}

  @Schema(
      name = "Removed",
      description =
          "What a shorter retention removes. If the events cannot be counted, a dry run is a 503,"
              + " and a real change is made and leaves out both numbers.")
  public record Removed(
      @Property("Raw events with a stack, dead letters included.") @Nullable Long stackedEvents,
      @Property("Raw tracked events, dead letters included.") @Nullable Long trackedEvents,
      @Property(
              value = "The kinds of rollup row whose retention is shortened, so the older ones go.",
              choices = "minute_rows, hour_rows, day_rows")
          List<RetainedData> rows) {}

  @Route(at = "GET /api/v2/projects/{project}/analytics/rules", needs = Need.READ)
  @Doc(summary = "Get a project's zone, session rules and retention", reply = "The rules in force.")
  public Future<RulesBody> getRules(Call call) {
    long project = call.projectId();
    return rules
        .hasEvents(project)
        .compose(
            hasEvents ->
                rules
                    .current(project)
                    .map(current -> RulesBody.of(current, hasEvents, clock.instant())));
  }

  @Route(at = "PATCH /api/v2/projects/{project}/analytics/rules", needs = Need.MANAGE)
  @Doc(
      summary = "Change the fields that are sent",
      reply = "The rules after the change, and what it removes.")
  public Future<ChangeReply> changeRules(Call call, ChangeParameters asked, Edit<RulesBody> edit) {
    boolean dryRun = isDryRun(call, asked);
    Consumer<RulesDraft> check =
        draft ->
            edit.requireUnchanged(RulesBody.of(draft.before(), draft.hasEvents(), clock.instant()));
    Consumer<RulesDraft> change = check.andThen(edit.read().changes());
    long project = call.projectId();
    Future<RuleChanges.Change> preview = changes.preview(project, change);
    return dryRun
        ? preview.compose(
            foreseen ->
                losses.events(project, foreseen).map(lost -> reply(foreseen, Optional.of(lost))))
        : preview.compose(foreseen -> apply(project, change, foreseen));
  }

  /** Elsewhere a blank value is none. Here that would remove what the caller only asked about. */
  private static boolean isDryRun(Call call, ChangeParameters asked) {
    boolean named =
        call.parameters().values().keySet().stream().anyMatch("dry_run"::equalsIgnoreCase);
    if (named && !"true".equals(asked.dryRun()) && !"false".equals(asked.dryRun())) {
      throw Refusal.invalidRequest("The parameter dry_run must be true or false.");
    }
    return "true".equals(asked.dryRun());
  }

  /** The losses are counted first, since a sweep may delete as soon as the change is stored. */
  private Future<ChangeReply> apply(
      long project, Consumer<RulesDraft> change, RuleChanges.Change foreseen) {
    return countIfPossible(project, foreseen)
        .compose(
            counted ->
                changes
                    .apply(project, change)
                    .compose(made -> report(project, foreseen, made, counted)));
  }

  /** If another change came in between, the losses were counted from the wrong cutoff. */
  private Future<ChangeReply> report(
      long project,
      RuleChanges.Change foreseen,
      RuleChanges.Change made,
      Optional<RetentionLosses.Events> counted) {
    return made.before().retention().equals(foreseen.before().retention())
        ? Future.succeededFuture(reply(made, counted))
        : countIfPossible(project, made).map(recounted -> reply(made, recounted));
  }

  /** A shorter retention is how a full disk is freed, so a failing index must not prevent it. */
  private Future<Optional<RetentionLosses.Events>> countIfPossible(
      long project, RuleChanges.Change change) {
    return losses
        .events(project, change)
        .map(Optional::of)
        .recover(
            failure ->
                failure instanceof Problem
                    ? Future.succeededFuture(Optional.empty())
                    : Future.failedFuture(failure));
  }

  /** Events that could not be counted are left out, since 0 would say that none goes. */
  private ChangeReply reply(RuleChanges.Change change, Optional<RetentionLosses.Events> lost) {
    Long stacked = lost.map(RetentionLosses.Events::stacked).orElse(null);
    Long tracked = lost.map(RetentionLosses.Events::tracked).orElse(null);
    return new ChangeReply(
        RulesBody.of(change.after(), change.hasEvents(), clock.instant()),
        new Removed(stacked, tracked, RetentionLosses.rows(change)));
  }
}
