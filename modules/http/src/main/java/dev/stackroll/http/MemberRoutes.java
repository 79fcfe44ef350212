package dev.stackroll.http;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.stackroll.catalog.accounts.Members;
import dev.stackroll.catalog.accounts.ProjectRole;
import dev.stackroll.http.Route.Need;
import dev.stackroll.model.Json;
import io.vertx.core.Future;
import java.util.List;

/** Gives existing accounts their roles in a project. */
final class MemberRoutes {
  private static final String PATH = Route.PROJECT_API + "/members";

  private final Members members;

  MemberRoutes(Backend backend) {
    this.members = new Members(backend.database());
  }

  List<Route> routes() {
    return List.of(
        Route.get(PATH, Need.GRANT, this::list),
        Route.put(PATH, Need.GRANT, this::put),
        Route.delete(PATH + "/:account", Need.GRANT, this::remove));
  }

  private Future<Reply> list(Call call) {
    return members.list(call.projectId()).map(all -> Reply.list(all, MemberRoutes::view));
  }

  private Future<Reply> put(Call call) {
    return Edit.read(call, "email", "role")
        .compose(
            edit ->
                members.put(
                    call.projectId(),
                    AccountForms.email(edit.form()),
                    role(edit.form()),
                    former ->
                        edit.requireUnchanged(
                            Json.object().put("role", former.map(ProjectRole::key).orElse(null)))))
        .map(
            put ->
                put.orElseThrow(
                    () ->
                        Refusal.ofField(
                            "email",
                            "No account has this email. A server admin must create one first.")))
        .map(member -> Reply.ok(view(member)));
  }

  private Future<Reply> remove(Call call) {
    long id = call.numericId("account", "member");
    return members
        .remove(call.projectId(), id)
        .map(former -> former.orElseThrow(() -> Missing.of("member", Long.toString(id))))
        .map(Reply.noContent());
  }

  private static ProjectRole role(Form form) {
    return form.optionalText("role")
        .flatMap(ProjectRole::parse)
        .orElseThrow(() -> Refusal.ofField("role", "The role must be viewer, member or admin."));
  }

  private static ObjectNode view(Members.Member member) {
    return Json.object()
        .put("account_id", Long.toString(member.account().id()))
        .put("email", member.account().email())
        .put("name", member.account().name())
        .put("role", member.role().key());
  }
}
