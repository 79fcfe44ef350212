package dev.stackroll.api.accounts;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import com.google.common.collect.Lists;
import dev.stackroll.api.NotFound;
import dev.stackroll.api.access.Need;
import dev.stackroll.api.json.BodyReader;
import dev.stackroll.api.json.Edit;
import dev.stackroll.api.operation.Call;
import dev.stackroll.api.operation.Doc;
import dev.stackroll.api.operation.Route;
import dev.stackroll.catalog.accounts.Account;
import dev.stackroll.catalog.accounts.Accounts;
import dev.stackroll.catalog.accounts.OneTimeLinks;
import dev.stackroll.model.schema.Property;
import dev.stackroll.model.schema.Schema;
import io.vertx.core.Future;
import java.time.Instant;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Lets a server admin invite, change and remove people. */
@Doc(tag = "accounts", pathId = Doc.PathId.NUMERIC)
public record AccountOperations(Accounts accounts, OneTimeLinks links) {
  public record NewAccount(
      Email email,
      @Property(value = "By default the email up to its @.", max = BodyReader.MAX_NAME_LENGTH)
          @Nullable String name,
      @Nullable Boolean serverAdmin) {}

  public record AccountChange(
      @Property(
              value = "An empty one gives the email up to its @.",
              min = 0,
              max = BodyReader.MAX_NAME_LENGTH)
          @Nullable String name,
      @Nullable Boolean serverAdmin) {}

  public record InvitationReply(@JsonUnwrapped AccountReply account, LinkReply link) {}

  @Schema(name = "OneTimeLink")
  public record LinkReply(
      @Property("The server's URL, /welcome#, and the secret.") String url, Instant expiresUtc) {}

  @Route(at = "GET /api/v2/accounts", needs = Need.ADMIN)
  @Doc(summary = "List accounts (admin)", reply = "All of them, oldest first.")
  public Future<List<AccountReply>> listAccounts() {
    return accounts.list().map(all -> Lists.transform(all, AccountReply::of));
  }

  @Route(at = "POST /api/v2/accounts", needs = Need.ADMIN, status = 201)
  @Doc(
      summary = "Create an account, with the link that invites its owner (admin)",
      reply = "The account, which has no password yet.")
  public Future<InvitationReply> createAccount(Call call, NewAccount request) {
    Email email = request.email();
    boolean serverAdmin = requireNonNullElse(request.serverAdmin(), false);
    return accounts
        .create(email.address(), request.name(), serverAdmin)
        .compose(
            account ->
                passwordLink(call, account.id())
                    .map(link -> new InvitationReply(AccountReply.of(account), link)));
  }

  @Route(at = "PATCH /api/v2/accounts/{id}", needs = Need.ADMIN)
  @Doc(
      summary = "Change an account (admin)",
      details = "Demoting the last server admin is a 409.",
      reply = "The account.")
  public Future<AccountReply> changeAccount(Call call, Edit<AccountChange> edit) {
    long id = call.numericId("id", "account");
    AccountChange change = edit.read();
    Consumer<Account> check = stored -> edit.requireUnchanged(AccountReply.of(stored));
    return accounts
        .change(id, change.name(), change.serverAdmin(), check)
        .map(NotFound.ifEmpty("account", id))
        .map(AccountReply::of);
  }

  @Route(at = "DELETE /api/v2/accounts/{id}", needs = Need.ADMIN)
  @Doc(
      summary = "Remove an account (admin)",
      details = "Removing the last server admin is a 409.",
      reply = "It is gone, with its sign-ins, roles and private views.")
  public Future<Void> deleteAccount(Call call) {
    long id = call.numericId("id", "account");
    return accounts.remove(id).map(NotFound.ifEmpty("account", id)).mapEmpty();
  }

  @Route(at = "POST /api/v2/accounts/{id}/password-link", needs = Need.ADMIN, status = 201)
  @Doc(
      summary = "Get a link that sets an account's password (admin)",
      reply = "The link. The account's earlier one no longer works.")
  public Future<LinkReply> issuePasswordLink(Call call) {
    return passwordLink(call, call.numericId("id", "account"));
  }

  private Future<LinkReply> passwordLink(Call call, long id) {
    return links
        .issueForPassword(id)
        .map(NotFound.ifEmpty("account", id))
        .map(link -> new LinkReply(link.url(call.baseUrl()), link.expiresAt()));
  }
}
