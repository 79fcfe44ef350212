package dev.stackroll.http;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.stackroll.catalog.SavedViews;
import dev.stackroll.catalog.SavedViews.Stored;
import dev.stackroll.catalog.SavedViews.View;
import dev.stackroll.catalog.accounts.ProjectRole;
import dev.stackroll.catalog.accounts.SignIn;
import dev.stackroll.http.Route.Need;
import dev.stackroll.model.Json;
import dev.stackroll.model.Problem;
import io.vertx.core.Future;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Manages saved views. Any account keeps its own; a shared one takes a member to change. */
final class SavedViewRoutes {
  private static final String PATH = Route.PROJECT_API + "/views";
  private static final String[] FIELDS = {"name", "page", "query", "shared"};
  private static final List<String> PAGES =
      List.of("stacks", "events", "manage", "analytics", "funnel", "explorer");

  /** Twice the default limit of a filter, for its percent signs. */
  private static final int MAX_QUERY_LENGTH = 16_384;

  private final SavedViews views;

  SavedViewRoutes(Backend backend) {
    this.views = new SavedViews(backend.database());
  }

  List<Route> routes() {
    return List.of(
        Route.get(
            PATH,
            Need.READ,
            call -> visible(call).map(all -> Reply.list(all, SavedViewRoutes::json))),
        Route.post(PATH, Need.READ, this::create),
        Route.put(PATH + "/:id", Need.READ, this::replace),
        Route.patch(PATH + "/:id", Need.READ, this::change),
        Route.delete(PATH + "/:id", Need.READ, this::delete));
  }

  private Future<Reply> create(Call call) {
    return call.form(FIELDS)
        .map(form -> read(call, form, accountId(call) == null))
        .compose(view -> views.create(call.projectId(), view))
        .map(created -> Reply.json(201, json(created)));
  }

  private Future<Reply> replace(Call call) {
    return changeable(call)
        .compose(
            former ->
                call.form(FIELDS)
                    .map(form -> read(call, form, former.view().owner() == null))
                    .compose(view -> views.change(call.projectId(), former, stored -> view)))
        .map(replaced -> Reply.ok(json(replaced.orElseThrow(() -> missing(call)))));
  }

  private Future<Reply> change(Call call) {
    return changeable(call)
        .compose(former -> Edit.read(call, FIELDS).compose(edit -> change(call, former, edit)))
        .map(changed -> Reply.ok(json(changed.orElseThrow(() -> missing(call)))));
  }

  private Future<Optional<Stored>> change(Call call, Stored former, Edit edit) {
    return views.change(
        call.projectId(),
        former,
        stored ->
            read(
                call,
                edit.appliedTo(json(new Stored(former.id(), stored))),
                stored.owner() == null));
  }

  private Future<Reply> delete(Call call) {
    return changeable(call).compose(views::delete).map(Reply.noContent());
  }

  private Future<List<Stored>> visible(Call call) {
    return views.list(call.projectId(), accountId(call));
  }

  /** The view that the path names. */
  private Future<Stored> changeable(Call call) {
    long id = call.numericId("id", "view");
    return visible(call)
        .map(
            all -> {
              Stored found =
                  all.stream()
                      .filter(each -> each.id() == id)
                      .findFirst()
                      .orElseThrow(() -> missing(call));
              if (found.view().owner() == null) {
                call.caller().require(ProjectRole.MEMBER, call.projectId());
              }
              return found;
            });
  }

  private static View read(Call call, Form form, boolean sharedByDefault) {
    Long accountId = accountId(call);
    boolean shared = form.optionalFlag("shared").orElse(sharedByDefault);
    if (shared) {
      call.caller().require(ProjectRole.MEMBER, call.projectId());
    } else if (accountId == null) {
      throw Refusal.ofField("shared", "A token has no views of its own. Leave out shared.");
    }
    return new View(form.name(), page(form), query(form), shared ? null : accountId);
  }

  private static String page(Form form) {
    return form.optionalText("page")
        .filter(PAGES::contains)
        .orElseThrow(
            () ->
                Refusal.ofField(
                    "page", "The page must be one of: %s.".formatted(String.join(", ", PAGES))));
  }

  private static String query(Form form) {
    String query = form.optionalText("query").orElse("");
    if (!form.has("query") || query.startsWith("?") || query.length() > MAX_QUERY_LENGTH) {
      throw Refusal.ofField(
          "query",
          "The query must be what follows the ? in the page's URL, in at most %d characters."
              .formatted(MAX_QUERY_LENGTH));
    }
    return query;
  }

  /** Null for a token. */
  private static @Nullable Long accountId(Call call) {
    SignIn signIn = call.caller().signIn();
    return signIn == null ? null : signIn.account().id();
  }

  private static Problem missing(Call call) {
    return Missing.of("view", call.pathParameter("id"));
  }

  private static ObjectNode json(Stored stored) {
    View view = stored.view();
    return Json.object()
        .put("id", Long.toString(stored.id()))
        .put("name", view.name())
        .put("page", view.page())
        .put("query", view.query())
        .put("shared", view.owner() == null);
  }
}
