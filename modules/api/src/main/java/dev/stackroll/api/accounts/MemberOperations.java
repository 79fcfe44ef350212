package dev.stackroll.api.accounts;

import com.google.common.collect.Lists;
import dev.stackroll.api.NotFound;
import dev.stackroll.api.Refusal;
import dev.stackroll.api.access.Need;
import dev.stackroll.api.json.Edit;
import dev.stackroll.api.json.NumericId;
import dev.stackroll.api.operation.Call;
import dev.stackroll.api.operation.Doc;
import dev.stackroll.api.operation.Route;
import dev.stackroll.catalog.accounts.Account;
import dev.stackroll.catalog.accounts.ProjectMembers;
import dev.stackroll.catalog.accounts.ProjectRole;
import dev.stackroll.model.Problem;
import dev.stackroll.model.schema.Property;
import dev.stackroll.model.schema.Schema;
import dev.stackroll.model.schema.ShownIfNull;
import io.vertx.core.Future;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Gives existing accounts their roles in a project. */
@Doc(tag = "accounts", pathId = Doc.PathId.NUMERIC)
public record MemberOperations(ProjectMembers members) {
  public record MemberRequest(
      Email email, @Property(schema = "ProjectRole", anyCase = true) ProjectRole role) {}

  /** This is all of a member that an edit can expect. */
  record HeldRole(@ShownIfNull @Nullable ProjectRole role) {}

  @Schema(name = "Member")
  public record MemberReply(
      @NumericId long accountId,
      String email,
      String name,
      @Property(schema = "ProjectRole") ProjectRole role) {
    static MemberReply of(ProjectMembers.Member member) {
      Account account = member.account();
      return new MemberReply(account.id(), account.email(), account.name(), member.role());
    }
  }

  @Route(at = "GET /api/v2/projects/{project}/members", needs = Need.GRANT)
  @Doc(
      summary = "List a project's members (its admins, but no manage token)",
      reply = "By email. A server admin is listed only if given a role.")
  public Future<List<MemberReply>> listMembers(Call call) {
    return members.list(call.projectId()).map(all -> Lists.transform(all, MemberReply::of));
  }

  @Route(at = "POST /api/v2/projects/{project}/members", needs = Need.GRANT, status = 201)
  @Doc(
      summary = "Add an existing account to a project",
      details = "An account that already has a role there is a 409, and keeps that role.",
      reply = "The member.")
  public Future<MemberReply> addMember(Call call, MemberRequest request) {
    return put(call, request, former -> former.ifPresent(MemberOperations::refuseToReplace));
  }

  @Route(at = "PUT /api/v2/projects/{project}/members", needs = Need.GRANT)
  @Doc(
      summary = "Give an existing account a role, or change it",
      details = "Only the role can be expected. It is null for an account that has none.",
      reply = "The member.")
  public Future<MemberReply> putMember(Call call, Edit<MemberRequest> edit) {
    return put(
        call, edit.read(), former -> edit.requireUnchanged(new HeldRole(former.orElse(null))));
  }

  @Route(at = "DELETE /api/v2/projects/{project}/members/{account}", needs = Need.GRANT)
  @Doc(summary = "Take an account's role away", reply = "It holds from the next request.")
  public Future<Void> removeMember(Call call) {
    long id = call.numericId("account", "member");
    return members.remove(call.projectId(), id).map(NotFound.ifEmpty("member", id)).mapEmpty();
  }

  private Future<MemberReply> put(
      Call call, MemberRequest request, Consumer<Optional<ProjectRole>> check) {
    String noAccount = "No account has this email. A server admin must invite its owner first.";
    return members
        .put(call.projectId(), request.email().address(), request.role(), check)
        .map(put -> MemberReply.of(put.orElseThrow(() -> Refusal.ofField("email", noAccount))));
  }

  private static void refuseToReplace(ProjectRole held) {
    throw new Problem(
        Problem.Code.CONFLICT,
        "This person already has the role %s in the project. Change their role instead."
            .formatted(held.key()));
  }
}
