package dev.stackroll.http;

import static dev.stackroll.http.Route.API;
import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.stackroll.catalog.Database;
import dev.stackroll.catalog.accounts.Account;
import dev.stackroll.catalog.accounts.Accounts;
import dev.stackroll.catalog.accounts.OneTimeLinks;
import dev.stackroll.catalog.accounts.SignIn;
import dev.stackroll.catalog.accounts.SignInAttempts;
import dev.stackroll.catalog.accounts.SignIns;
import dev.stackroll.http.Route.Need;
import dev.stackroll.model.Json;
import dev.stackroll.model.Problem;
import dev.stackroll.protocol.Addresses;
import io.vertx.core.Future;
import java.net.Inet6Address;
import java.util.HexFormat;
import java.util.List;
import java.util.Optional;

/** Signs people in and out, and sets their passwords. */
final class AuthRoutes {
  private static final int MAX_SECRET_LENGTH = 200;

  /** One subscriber has a whole /64 of IPv6. */
  private static final int SUBSCRIBER_BYTES = 8;

  private final Accounts accounts;
  private final SignIns signIns;
  private final SignInAttempts attempts;
  private final OneTimeLinks links;
  private final Passwords passwords;

  AuthRoutes(Backend backend, Passwords passwords) {
    Database database = backend.database();
    this.accounts = new Accounts(database, backend.clock());
    this.signIns = new SignIns(database, backend.clock());
    this.attempts = new SignInAttempts(database, backend.clock());
    this.links = new OneTimeLinks(database, backend.clock());
    this.passwords = passwords;
  }

  List<Route> routes() {
    return List.of(
        Route.get(API + "/auth/me", Need.ACCOUNT_IF_ANY, this::me),
        Route.post(API + "/auth/sign-in", Need.NOTHING, this::signIn),
        Route.post(API + "/auth/sign-out", Need.ACCOUNT_IF_ANY, this::signOut),
        Route.post(API + "/auth/password", Need.ACCOUNT, this::changePassword),
        Route.post(API + "/auth/link", Need.NOTHING, this::describeLink),
        Route.post(API + "/auth/redeem", Need.NOTHING, this::redeem));
  }

  private Future<Reply> me(Call call) {
    SignIn signIn = call.caller().signIn();
    return signIn == null
        ? accounts.isEmpty().map(empty -> Reply.ok(Json.object().put("setup_needed", empty)))
        : Future.succeededFuture(signedIn(signIn.account(), call.browser().cookie().orElseThrow()));
  }

  private Future<Reply> signIn(Call call) {
    call.browser().requireOwnPage();
    return call.form("email", "password")
        .compose(
            form -> {
              String email = AccountForms.email(form);
              String password = AccountForms.givenPassword(form, "password");
              return passwords.inTurn(turn -> check(call, turn, email, password));
            })
        .map(
            checked ->
                checked.orElseThrow(
                    () ->
                        new Problem(
                            Problem.Code.UNAUTHENTICATED,
                            "The email or the password is wrong. A server admin can reset a"
                                + " forgotten password.")))
        .compose(account -> startSignIn(call, account));
  }

  private Future<Reply> signOut(Call call) {
    Future<Void> ended =
        call.caller().signIn() == null
            ? Future.succeededFuture()
            : signIns.end(call.browser().cookie().orElseThrow());
    // Another site's request comes without the cookie, and must not clear it.
    Reply done = Reply.noContent();
    return ended.map(call.browser().cookie().isPresent() ? call.browser().signedOut(done) : done);
  }

  private Future<Reply> changePassword(Call call) {
    SignIn signIn = requireNonNull(call.caller().signIn());
    return call.form("current_password", "password")
        .compose(
            form -> {
              String current = AccountForms.givenPassword(form, "current_password");
              String wanted = AccountForms.newPassword(form);
              return passwords.inTurn(
                  turn ->
                      check(call, turn, signIn.account().email(), current)
                          .compose(
                              checked ->
                                  checked.isPresent()
                                      ? turn.hash(wanted)
                                      : Future.failedFuture(
                                          Refusal.ofField(
                                              "current_password",
                                              "The current password is wrong."))));
            })
        .compose(hash -> accounts.changePassword(signIn, hash))
        .map(Reply.noContent());
  }

  private Future<Reply> describeLink(Call call) {
    return call.form("secret")
        .compose(form -> links.purpose(secret(form)))
        .map(
            purpose -> {
              Account account = purpose.account();
              return Reply.ok(
                  account == null
                      ? Json.object().put("purpose", "setup")
                      : Json.object().put("purpose", "password").put("email", account.email()));
            });
  }

  private Future<Reply> redeem(Call call) {
    call.browser().requireOwnPage();
    return call.form("secret", "password", "email", "name")
        .compose(
            form ->
                links
                    .purpose(secret(form))
                    .compose(
                        purpose -> {
                          Account account = purpose.account();
                          return account == null
                              ? createFirstAccount(form)
                              : setPassword(form, account);
                        }))
        .compose(account -> startSignIn(call, account));
  }

  private Future<Account> createFirstAccount(Form form) {
    String email = AccountForms.email(form);
    String name = AccountForms.name(form, email);
    return hashNewPassword(form)
        .compose(hash -> links.createFirstAccount(secret(form), email, name, hash));
  }

  /** The link says whose it is, so an email in the form is passed over. */
  private Future<Account> setPassword(Form form, Account account) {
    String name = form.optionalText("name").isPresent() ? form.name() : null;
    return hashNewPassword(form)
        .compose(hash -> links.setPassword(secret(form), account.id(), name, hash));
  }

  private Future<String> hashNewPassword(Form form) {
    String password = AccountForms.newPassword(form);
    return passwords.inTurn(turn -> turn.hash(password));
  }

  /** Empty if the password is wrong. An unknown email costs the same work. */
  private Future<Optional<Account>> check(
      Call call, Passwords.Turn turn, String email, String password) {
    String sender = sender(call);
    return attempts
        .begin(email, sender)
        .compose(counted -> accounts.findByEmail(email))
        .compose(
            found ->
                turn.matches(password, found.map(Account::passwordHash).orElse(null))
                    .compose(
                        right ->
                            right
                                ? attempts.forgive(email, sender).map(found)
                                : Future.succeededFuture(Optional.empty())));
  }

  private Future<Reply> startSignIn(Call call, Account account) {
    // The new cookie overwrites this one, which must not stay valid out of its owner's sight.
    Future<Void> formerEnded =
        call.browser().cookie().map(signIns::end).orElseGet(Future::succeededFuture);
    return formerEnded
        .compose(ended -> signIns.start(account, sender(call)))
        .map(secret -> call.browser().signedIn(signedIn(account, secret), secret));
  }

  private static Reply signedIn(Account account, String cookie) {
    ObjectNode json = Json.object().set("account", AccountForms.view(account));
    return Reply.ok(json.put("csrf_token", Browser.csrfToken(cookie)).put("setup_needed", false));
  }

  private static String secret(Form form) {
    return form.text("secret", MAX_SECRET_LENGTH);
  }

  private static String sender(Call call) {
    String address = call.senderAddress();
    return Addresses.parse(address) instanceof Inet6Address wide
        ? HexFormat.of().formatHex(wide.getAddress(), 0, SUBSCRIBER_BYTES)
        : address;
  }
}
