package dev.stackroll.api.projects;

import static java.util.Objects.requireNonNullElse;

import com.google.common.collect.Lists;
import dev.stackroll.api.NotFound;
import dev.stackroll.api.Refusal;
import dev.stackroll.api.access.Need;
import dev.stackroll.api.json.ApiJson;
import dev.stackroll.api.json.BodyReader;
import dev.stackroll.api.json.NumericId;
import dev.stackroll.api.json.PartialEdit;
import dev.stackroll.api.json.RequestBody;
import dev.stackroll.api.operation.Call;
import dev.stackroll.api.operation.Doc;
import dev.stackroll.api.operation.Route;
import dev.stackroll.catalog.accounts.ProjectRole;
import dev.stackroll.catalog.accounts.SignIn;
import dev.stackroll.catalog.views.SavedViews;
import dev.stackroll.catalog.views.SavedViews.StoredView;
import dev.stackroll.catalog.views.SavedViews.View;
import dev.stackroll.model.schema.Property;
import dev.stackroll.model.schema.Schema;
import io.vertx.core.Future;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Manages saved views. Any account may keep its own, but only a member may change a shared one. */
@Doc(tag = "views", pathId = Doc.PathId.NUMERIC, reply = "The view.")
public record SavedViewOperations(SavedViews views) {

  /** This is twice the default limit of a filter, which leaves room for its percent signs. */
  private static final int MAX_QUERY_LENGTH = 16_384;

  @Schema(name = "ViewPage")
  public enum ViewPage {
    STACKS,
    EVENTS,
    MANAGE,
    ANALYTICS,
    FUNNEL,
    EXPLORER
  }

  public record ViewRequest(
      @Property(max = BodyReader.MAX_NAME_LENGTH) String name,
      ViewPage page,
      @Property(min = 0, max = MAX_QUERY_LENGTH) String query,
      @Property("Left out, a view stays as it was; a new one is private, unless a token saves it.")
          @Nullable Boolean shared) {
    public ViewRequest {
      if (query.startsWith("?")) {
        throw Refusal.ofField("query", "The query must be what follows the ? in the page's URL.");
      }
    }
  }

  /** This field is read before the others, because it decides which role the caller needs. */
  record Sharing(@Nullable Boolean shared) {}

  @Schema(name = "View")
  public record ViewReply(
      @NumericId long id,
      String name,
      @Property(as = ViewPage.class) String page,
      @Property("The query of the page's URL, with no ? in front. It may be empty.") String query,
      boolean shared) {
    static ViewReply of(StoredView stored) {
      View view = stored.view();
      return new ViewReply(stored.id(), view.name(), view.page(), view.query(), isShared(view));
    }
  }

  @Route(at = "GET /api/v2/projects/{project}/views", needs = Need.READ)
  @Doc(summary = "List saved views", reply = "The shared ones and the caller's own, oldest first.")
  public Future<List<ViewReply>> listViews(Call call) {
    return visible(call).map(all -> Lists.transform(all, ViewReply::of));
  }

  @Route(at = "POST /api/v2/projects/{project}/views", needs = Need.READ, status = 201)
  @Doc(summary = "Save a view (member, if it is shared)")
  public Future<ViewReply> createView(Call call, RequestBody<ViewRequest> body) {
    View view = allowedView(call, body, accountId(call) == null);
    return views.create(call.projectId(), view).map(ViewReply::of);
  }

  @Route(at = "PUT /api/v2/projects/{project}/views/{id}", needs = Need.READ)
  @Doc(summary = "Replace a view (member, if it is or becomes shared)")
  public Future<ViewReply> replaceView(Call call, RequestBody<ViewRequest> body) {
    return change(call, stored -> allowedView(call, body, isShared(stored.view())));
  }

  @Route(at = "PATCH /api/v2/projects/{project}/views/{id}", needs = Need.READ)
  @Doc(summary = "Change the fields that are sent (member, if it is or becomes shared)")
  public Future<ViewReply> changeView(Call call, PartialEdit<ViewRequest> edit) {
    return change(
        call,
        stored -> allowedView(call, edit.appliedTo(ViewReply.of(stored)), isShared(stored.view())));
  }

  @Route(at = "DELETE /api/v2/projects/{project}/views/{id}", needs = Need.READ)
  @Doc(summary = "Delete a view (member, if it is shared)", reply = "It is gone.")
  public Future<Void> deleteView(Call call) {
    return changeableInPath(call).compose(views::delete);
  }

  private Future<ViewReply> change(Call call, Function<StoredView, View> edit) {
    return changeableInPath(call)
        .compose(
            former ->
                views.change(
                    call.projectId(),
                    former,
                    locked -> edit.apply(new StoredView(former.id(), locked))))
        .map(NotFound.ifEmpty("view", call.pathParameter("id")))
        .map(ViewReply::of);
  }

  private Future<List<StoredView>> visible(Call call) {
    return views.list(call.projectId(), accountId(call));
  }

  private Future<StoredView> changeableInPath(Call call) {
    long id = call.numericId("id", "view");
    return visible(call)
        .map(all -> all.stream().filter(each -> each.id() == id).findFirst())
        .map(NotFound.ifEmpty("view", id))
        .map(
            found -> {
              if (isShared(found.view())) {
                call.caller().require(ProjectRole.MEMBER, call.projectId());
              }
              return found;
            });
  }

  private static View allowedView(
      Call call, RequestBody<ViewRequest> body, boolean sharedByDefault) {
    Long accountId = accountId(call);
    boolean shared = requireNonNullElse(body.readPart(Sharing.class).shared(), sharedByDefault);
    if (shared) {
      call.caller().require(ProjectRole.MEMBER, call.projectId());
    } else if (accountId == null) {
      throw Refusal.ofField("shared", "A token has no views of its own. Leave out shared.");
    }
    ViewRequest view = body.read();
    return new View(view.name(), ApiJson.key(view.page()), view.query(), shared ? null : accountId);
  }

  private static boolean isShared(View view) {
    return view.owner() == null;
  }

  /** The result is null if the caller has a token. */
  private static @Nullable Long accountId(Call call) {
    SignIn signIn = call.caller().signIn();
    return signIn == null ? null : signIn.account().id();
  }
}
