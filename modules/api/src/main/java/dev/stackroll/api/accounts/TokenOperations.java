package dev.stackroll.api.accounts;

import com.google.common.collect.Lists;
import dev.stackroll.api.NotFound;
import dev.stackroll.api.Refusal;
import dev.stackroll.api.access.Need;
import dev.stackroll.api.json.BodyReader;
import dev.stackroll.api.json.NumericId;
import dev.stackroll.api.operation.Call;
import dev.stackroll.api.operation.Doc;
import dev.stackroll.api.operation.Route;
import dev.stackroll.catalog.accounts.Token;
import dev.stackroll.catalog.accounts.Tokens;
import dev.stackroll.catalog.projects.Projects;
import dev.stackroll.model.Project;
import dev.stackroll.model.ProjectScope;
import dev.stackroll.model.schema.Property;
import dev.stackroll.model.schema.Schema;
import io.vertx.core.Future;
import java.time.Instant;
import java.util.List;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** Issues, lists and revokes tokens. */
@Doc(tag = "tokens", pathId = Doc.PathId.NUMERIC)
public record TokenOperations(Tokens tokens, Projects projects) {
  public record NewToken(
      @Property(min = 1, max = BodyReader.MAX_NAME_LENGTH) String name,
      @Property(schema = "Role", anyCase = true) Token.Role role,
      @Property(value = "At least one for read and manage; none for admin.", optional = true)
          @NumericId
          List<Long> projects) {}

  @Schema(name = "Token")
  public record TokenReply(
      @NumericId long id,
      String name,
      @Property(schema = "Role") Token.Role role,
      @NumericId List<Long> projects,
      Instant createdUtc,
      @Property("The secret, only in the reply that issues it.") @Nullable String token) {
    static TokenReply of(Token token, @Nullable String secret) {
      return new TokenReply(
          token.id(), token.name(), token.role(), token.projectIds(), token.createdAt(), secret);
    }
  }

  @Route(at = "POST /api/v2/tokens", needs = Need.ADMIN, status = 201)
  @Doc(summary = "Issue a token (admin)", reply = "The token, with its secret, shown only here.")
  public Future<TokenReply> createToken(NewToken request) {
    Token.Role role = request.role();
    List<Long> projectIds = request.projects().stream().distinct().sorted().toList();
    if (projectIds.isEmpty() != (role == Token.Role.ADMIN)) {
      throw Refusal.ofField(
          "projects",
          role == Token.Role.ADMIN
              ? "An admin token covers every project. Leave out projects, or use another role."
              : "A %s token needs the ids of its projects, such as [\"1\"].".formatted(role.key()));
    }
    return projects
        .list(new ProjectScope(projectIds))
        .compose(found -> tokens.issue(request.name(), role, requireAll(projectIds, found)))
        .map(issued -> TokenReply.of(issued.token(), issued.secret()));
  }

  @Route(at = "GET /api/v2/tokens", needs = Need.ADMIN)
  @Doc(summary = "List the tokens that are not revoked (admin)", reply = "The oldest first.")
  public Future<List<TokenReply>> listTokens() {
    return tokens.list().map(all -> Lists.transform(all, token -> TokenReply.of(token, null)));
  }

  @Route(at = "DELETE /api/v2/tokens/{id}", needs = Need.ADMIN)
  @Doc(summary = "Revoke a token, at once (admin)", reply = "It no longer works.")
  public Future<Void> revokeToken(Call call) {
    long id = call.numericId("id", "token");
    return tokens
        .revoke(id)
        .compose(
            existed ->
                existed ? Future.succeededFuture() : Future.failedFuture(NotFound.of("token", id)));
  }

  private static List<Long> requireAll(List<Long> ids, List<Project> found) {
    var unknown = new TreeSet<>(ids);
    found.forEach(project -> unknown.remove(project.id()));
    if (!unknown.isEmpty()) {
      throw Refusal.ofField(
          "projects",
          "There is no project %d. Choose among those that exist.".formatted(unknown.first()));
    }
    return ids;
  }
}
