package dev.stackroll.http;

import static dev.stackroll.http.Route.API;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.stackroll.catalog.accounts.Accounts;
import dev.stackroll.catalog.accounts.OneTimeLinks;
import dev.stackroll.http.Route.Need;
import dev.stackroll.model.Json;
import dev.stackroll.model.Problem;
import io.vertx.core.Future;
import java.util.List;

/** Lets a server admin invite, change and remove people. */
final class AccountRoutes {
  private static final String PATH = API + "/accounts";

  private final Accounts accounts;
  private final OneTimeLinks links;

  AccountRoutes(Backend backend) {
    this.accounts = new Accounts(backend.database(), backend.clock());
    this.links = new OneTimeLinks(backend.database(), backend.clock());
  }

  List<Route> routes() {
    return List.of(
        Route.get(PATH, Need.ADMIN, this::list),
        Route.post(PATH, Need.ADMIN, this::invite),
        Route.patch(PATH + "/:id", Need.ADMIN, this::change),
        Route.delete(PATH + "/:id", Need.ADMIN, this::remove),
        Route.post(PATH + "/:id/password-link", Need.ADMIN, this::issueLink));
  }

  private Future<Reply> list(Call call) {
    return accounts.list().map(all -> Reply.list(all, AccountForms::view));
  }

  private Future<Reply> invite(Call call) {
    return call.form("email", "name", "server_admin")
        .compose(
            form -> {
              String email = AccountForms.email(form);
              return accounts.create(
                  email,
                  AccountForms.name(form, email),
                  form.optionalFlag("server_admin").orElse(false));
            })
        .compose(
            account ->
                passwordLink(call, account.id())
                    .map(link -> Reply.json(201, AccountForms.view(account).set("link", link))));
  }

  private Future<Reply> change(Call call) {
    long id = call.numericId("id", "account");
    return Edit.read(call, "name", "server_admin")
        .compose(
            edit ->
                accounts.change(
                    id,
                    edit.form().has("name") ? edit.form().name() : null,
                    edit.form().optionalFlag("server_admin").orElse(null),
                    stored -> edit.requireUnchanged(AccountForms.view(stored))))
        .map(changed -> Reply.ok(AccountForms.view(changed.orElseThrow(() -> missing(id)))));
  }

  private Future<Reply> remove(Call call) {
    long id = call.numericId("id", "account");
    return accounts
        .remove(id)
        .map(removed -> removed.orElseThrow(() -> missing(id)))
        .map(Reply.noContent());
  }

  private Future<Reply> issueLink(Call call) {
    return passwordLink(call, call.numericId("id", "account")).map(link -> Reply.json(201, link));
  }

  private Future<ObjectNode> passwordLink(Call call, long id) {
    return links
        .issueForPassword(id)
        .map(issued -> issued.orElseThrow(() -> missing(id)))
        .map(
            link ->
                Json.object()
                    .put("url", link.url(call.baseUrl()))
                    .put("expires_utc", link.expiresAt().toString()));
  }

  private static Problem missing(long id) {
    return Missing.of("account", Long.toString(id));
  }
}
