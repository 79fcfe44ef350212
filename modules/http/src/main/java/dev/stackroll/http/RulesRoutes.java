package dev.stackroll.http;

import dev.stackroll.analytics.Services;
import dev.stackroll.analytics.backfill.Backfills;
import dev.stackroll.analytics.backfill.Backfills.Standing;
import dev.stackroll.analytics.rules.RuleChanges;
import dev.stackroll.analytics.rules.Shape;
import dev.stackroll.http.Route.Need;
import dev.stackroll.http.RulesViews.Index;
import dev.stackroll.model.analytics.Definition;
import dev.stackroll.model.analytics.Dimensions;
import dev.stackroll.model.analytics.Hit;
import dev.stackroll.model.analytics.Rules;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import java.util.List;
import java.util.stream.Stream;

/** Shows and changes how a project counts. */
final class RulesRoutes {
  private static final String RULES = Route.PROJECT_API + "/analytics/rules";
  private static final String DEFINITIONS = Route.PROJECT_API + "/analytics/definitions";
  private static final String INDEXES = Route.PROJECT_API + "/analytics/indexes";

  private final Services services;
  private final RuleChanges changes;
  private final Backfills backfills;

  RulesRoutes(Vertx vertx, Backend backend) {
    services = backend.analytics();
    changes = new RuleChanges(vertx, services);
    backfills = new Backfills(services.database());
  }

  List<Route> routes() {
    return List.of(
        Route.get(
            RULES, Need.READ, call -> services.rules().current(call.projectId()).map(this::show)),
        Route.patch(RULES, Need.MANAGE, this::change),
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
    return call.form(
            RulesForm.ZONE, RulesForm.TIMEOUT, RulesForm.SESSION_DIMENSIONS, RulesForm.RETENTION)
        .compose(form -> changes.apply(call.projectId(), RulesForm.changes(form)))
        .map(change -> show(change.after()));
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
  private static int statusOf(RuleChanges.Change change) {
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
