package dev.stackroll.http.auth;

import dev.stackroll.api.access.Need;
import dev.stackroll.api.accounts.AccountReply;
import dev.stackroll.api.accounts.PasswordOperations;
import dev.stackroll.api.json.RequestBody;
import dev.stackroll.api.operation.Doc;
import dev.stackroll.api.operation.Reply;
import dev.stackroll.api.operation.Route;
import dev.stackroll.catalog.accounts.Account;
import dev.stackroll.catalog.accounts.Accounts;
import dev.stackroll.catalog.accounts.SignIn;
import dev.stackroll.catalog.accounts.SignIns;
import dev.stackroll.http.core.HttpCall;
import dev.stackroll.model.schema.Property;
import dev.stackroll.model.schema.Schema;
import io.vertx.core.Future;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Signs people in and out, by setting and clearing their browser's cookie. */
@Doc(tag = "accounts", reply = "Who is signed in.")
public record SignInRoutes(PasswordOperations passwords, Accounts accounts, SignIns signIns) {

  @Schema(name = "SignIn")
  public record SignInReply(
      @Nullable AccountReply account,
      @Property("For the header X-CSRF-Token. It comes with the account.")
          @Nullable String csrfToken,
      @Property("Whether the server has no account yet.") boolean setupNeeded) {
    static SignInReply of(Account account, String cookie) {
      return new SignInReply(AccountReply.of(account), BrowserCookie.csrfToken(cookie), false);
    }
  }

  @Route(at = "GET /api/v2/auth/me", needs = Need.ACCOUNT_IF_ANY)
  @Doc(summary = "Say who is signed in, if anybody")
  public Future<SignInReply> getSignIn(HttpCall call) {
    SignIn signIn = call.caller().signIn();
    if (signIn == null) {
      return accounts.isEmpty().map(empty -> new SignInReply(null, null, empty));
    }
    String cookie = new BrowserCookie(call).secret().orElseThrow();
    return Future.succeededFuture(SignInReply.of(signIn.account(), cookie));
  }

  @Route(at = "POST /api/v2/auth/sign-in", needs = Need.NOTHING)
  @Doc(
      summary = "Sign in, and get the cookie",
      details = "A wrong email or password is a 401, and too many of them a 429.")
  public Future<Reply<SignInReply>> signIn(
      HttpCall call, RequestBody<PasswordOperations.SignInRequest> body) {
    new BrowserCookie(call).requireOwnPage();
    return passwords.authenticate(call, body.read()).compose(account -> start(call, account));
  }

  @Route(at = "POST /api/v2/auth/redeem", needs = Need.NOTHING)
  @Doc(summary = "Use a one-time link, and sign in")
  public Future<Reply<SignInReply>> redeemLink(
      HttpCall call, RequestBody<PasswordOperations.Redemption> body) {
    new BrowserCookie(call).requireOwnPage();
    return passwords.redeem(body).compose(account -> start(call, account));
  }

  @Route(at = "POST /api/v2/auth/sign-out", needs = Need.ACCOUNT_IF_ANY)
  @Doc(summary = "End this browser's sign-in", reply = "The cookie no longer works.")
  public Future<Reply<Void>> signOut(HttpCall call) {
    var cookie = new BrowserCookie(call);
    Optional<String> secret = cookie.secret();
    Future<Void> ended =
        call.caller().signIn() == null
            ? Future.succeededFuture()
            : signIns.end(secret.orElseThrow());
    // Another site's request comes without the cookie, and must not clear it.
    Reply<Void> done = Reply.empty();
    return ended.map(secret.isPresent() ? cookie.clear(done) : done);
  }

  private Future<Reply<SignInReply>> start(HttpCall call, Account account) {
    var cookie = new BrowserCookie(call);
    // The new cookie overwrites the former one, which must not stay valid out of its owner's sight.
    Future<Void> formerEnded = cookie.secret().map(signIns::end).orElseGet(Future::succeededFuture);
    return formerEnded
        .compose(ended -> signIns.start(account, PasswordOperations.sender(call)))
        .map(secret -> cookie.set(Reply.of(SignInReply.of(account, secret)), secret));
  }
}
