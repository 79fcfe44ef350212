package dev.stackroll.http;

import dev.stackroll.analytics.Services;
import dev.stackroll.analytics.backfill.Backfills;
import dev.stackroll.analytics.backfill.Backfills.Standing;
import dev.stackroll.analytics.rules.Losses;
import dev.stackroll.analytics.rules.RuleChanges;
import dev.stackroll.analytics.rules.RuleChanges.Change;
import dev.stackroll.analytics.rules.RulesDraft;
import dev.stackroll.analytics.rules.Shape;
import dev.stackroll.http.Route.Need;
import dev.stackroll.http.RulesViews.Index;
import dev.stackroll.model.Problem;
import dev.stackroll.model.analytics.Definition;
import dev.stackroll.model.analytics.Dimensions;
import dev.stackroll.model.analytics.Hit;
import dev.stackroll.model.analytics.Rules;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Shows and changes how a project counts. */
final class RulesRoutes {
  private static final String RULES = Route.PROJECT_API + "/analytics/rules";
  private static final String DEFINITIONS = Route.PROJECT_API + "/analytics/definitions";
  private static final String INDEXES = Route.PROJECT_API + "/analytics/indexes";
  private static final String DRY_RUN = "dry_run";

  private final Services services;
  private final RuleChanges changes;
  private final Losses losses;
  private final Backfills backfills;

  RulesRoutes(Vertx vertx, Backend backend) {
    services = backend.analytics();
    changes = new RuleChanges(vertx, services);
    losses = new Losses(services);
    backfills = new Backfills(services.database());
  }

  List<Route> routes() {
    return List.of(
        Route.get(
            RULES, Need.READ, call -> services.rules().current(call.projectId()).map(this::show)),
        Route.patch(RULES, Need.MANAGE, this::change).taking(DRY_RUN),
        Route.get(DEFINITIONS, Need.READ, this::listDefinitions),
        Route.post(DEFINITIONS, Need.MANAGE, this::addDefinition),
        Route.get(
            DEFINITIONS + "/:id",
            Need.READ,
            call -> showDefinition(call, call.pathParameter("id"), 200)),
        Route.delete(DEFINITIONS + "/:id", Need.MANAGE, this::dropDefinition),
        Route.get(INDEXES, Need.READ, this::listIndexes),
        Route.post(INDEXES, Need.MANAGE, this::addIndex),
        Route.get(
            INDEXES + "/:id", Need.READ, call -> showIndex(call, call.pathParameter("id"), 200)),
        Route.delete(INDEXES + "/:id", Need.MANAGE, this::dropIndex));
  }

  private Reply show(Rules rules) {
    return Reply.ok(RulesViews.rules(rules, services.clock().instant()));
  }

  private Future<Reply> change(Call call) {
    boolean dryRun = isDryRun(call.parameters());
    return Edit.read(
            call,
            RulesForm.ZONE,
            RulesForm.TIMEOUT,
            RulesForm.SESSION_DIMENSIONS,
            RulesForm.RETENTION)
        .map(this::checkedChanges)
        .compose(edit -> dryRun ? preview(call.projectId(), edit) : apply(call.projectId(), edit));
  }

  /** A blank value is none elsewhere. Here that would remove what the caller only asked about. */
  private static boolean isDryRun(Parameters parameters) {
    if (parameters.names().stream().noneMatch(DRY_RUN::equalsIgnoreCase)) {
      return false;
    }
    return switch (parameters.find(DRY_RUN).orElse("")) {
      case "true" -> true;
      case "false" -> false;
      default ->
          throw new Problem(
              Problem.Code.INVALID_REQUEST, "The parameter dry_run must be true or false.");
    };
  }

  private Consumer<RulesDraft> checkedChanges(Edit edit) {
    Consumer<RulesDraft> asked = RulesForm.changes(edit.form());
    return draft -> {
      edit.requireUnchanged(RulesViews.rules(draft.before(), services.clock().instant()));
      asked.accept(draft);
    };
  }

  private Future<Reply> preview(long projectId, Consumer<RulesDraft> edit) {
    return changes
        .preview(projectId, edit)
        .compose(change -> losses.events(projectId, change).map(events -> show(change, events)));
  }

  /** It counts first, since a sweep may begin to delete as soon as the change is stored. */
  private Future<Reply> apply(long projectId, Consumer<RulesDraft> edit) {
    return changes
        .preview(projectId, edit)
        .compose(
            foreseen ->
                countIfPossible(projectId, foreseen)
                    .compose(events -> apply(projectId, edit, foreseen, events)));
  }

  /** If another change came in between, the events were counted from the wrong cutoff. */
  private Future<Reply> apply(
      long projectId, Consumer<RulesDraft> edit, Change foreseen, Optional<Losses.Events> counted) {
    return changes
        .apply(projectId, edit)
        .compose(
            made ->
                (made.before().retention().equals(foreseen.before().retention())
                        ? Future.succeededFuture(counted)
                        : countIfPossible(projectId, made))
                    .map(events -> show(made, events.orElse(null))));
  }

  /** A shorter retention is how a full disk is freed, so a failing index must not prevent it. */
  private Future<Optional<Losses.Events>> countIfPossible(long projectId, Change change) {
    return losses
        .events(projectId, change)
        .map(Optional::of)
        .recover(
            failure ->
                failure instanceof Problem
                    ? Future.succeededFuture(Optional.empty())
                    : Future.failedFuture(failure));
  }

  private Reply show(Change change, Losses.@Nullable Events events) {
    return Reply.ok(
        RulesViews.rules(change.after(), services.clock().instant())
            .set("removed", RulesViews.removed(events, Losses.rows(change))));
  }

  private Future<Reply> listDefinitions(Call call) {
    return standing(call)
        .map(
            now -> Reply.list(now.rules().definitions(), each -> RulesViews.definition(each, now)));
  }

  private Future<Reply> showDefinition(Call call, String id, int status) {
    return standing(call)
        .map(now -> Reply.json(status, RulesViews.definition(definition(now.rules(), id), now)));
  }

  private Future<Reply> addDefinition(Call call) {
    return call.form("dimensions", "events")
        .map(
            form ->
                new Shape(
                    RulesForm.requiredNames(form, "dimensions"), RulesForm.names(form, "events")))
        .compose(
            shape ->
                changes
                    .apply(call.projectId(), draft -> draft.addDefinition(shape))
                    .compose(
                        change ->
                            showDefinition(
                                call, RulesViews.id(shape.in(change.after())), statusOf(change))));
  }

  private Future<Reply> dropDefinition(Call call) {
    return changes
        .apply(
            call.projectId(),
            draft ->
                draft.dropDefinition(definition(draft.before(), call.pathParameter("id")).id()))
        .map(Reply.noContent());
  }

  private Future<Reply> listIndexes(Call call) {
    return standing(call)
        .map(
            now ->
                Reply.list(Index.allIn(now.rules()).toList(), each -> RulesViews.index(each, now)));
  }

  private Future<Reply> showIndex(Call call, String id, int status) {
    return standing(call)
        .map(now -> Reply.json(status, RulesViews.index(index(now.rules(), id), now)));
  }

  private Future<Reply> addIndex(Call call) {
    return call.form("dimension", "group_by", "events").compose(form -> addIndex(call, form));
  }

  private Future<Reply> addIndex(Call call, Form form) {
    String dimension = form.text("dimension", Dimensions.CUSTOM.length() + Hit.MAX_NAME_LENGTH);
    List<String> joint =
        Stream.concat(Stream.of(dimension), RulesForm.requiredNames(form, "group_by").stream())
            .toList();
    var shape = new Shape(joint, RulesForm.names(form, "events"));
    return changes
        .apply(call.projectId(), draft -> draft.addIndex(shape, dimension))
        .compose(
            change ->
                showIndex(
                    call, new Index(shape.in(change.after()), dimension).id(), statusOf(change)));
  }

  private Future<Reply> dropIndex(Call call) {
    return changes
        .apply(
            call.projectId(),
            draft -> {
              Index index = index(draft.before(), call.pathParameter("id"));
              draft.dropIndex(index.definition().id(), index.dimension());
            })
        .map(Reply.noContent());
  }

  private Future<Standing> standing(Call call) {
    return backfills.standing(call.projectId(), services.rules());
  }

  /** Adding what is there changes nothing, so a request can be sent again. */
  private static int statusOf(Change change) {
    return change.after().equals(change.before()) ? 200 : 201;
  }

  private static Definition definition(Rules rules, String id) {
    return rules.definitions().stream()
        .filter(each -> RulesViews.id(each).equals(id))
        .findAny()
        .orElseThrow(() -> Missing.of("definition", id));
  }

  private static Index index(Rules rules, String id) {
    return Index.allIn(rules)
        .filter(each -> each.id().equals(id))
        .findAny()
        .orElseThrow(() -> Missing.of("index", id));
  }
}
