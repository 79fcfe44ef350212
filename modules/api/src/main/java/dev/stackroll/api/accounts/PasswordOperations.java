package dev.stackroll.api.accounts;

import static dev.stackroll.model.Problem.Code.UNAUTHENTICATED;
import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.annotation.JsonValue;
import dev.stackroll.api.Refusal;
import dev.stackroll.api.access.Need;
import dev.stackroll.api.json.BodyReader;
import dev.stackroll.api.json.RequestBody;
import dev.stackroll.api.operation.Call;
import dev.stackroll.api.operation.Doc;
import dev.stackroll.api.operation.Route;
import dev.stackroll.catalog.accounts.Account;
import dev.stackroll.catalog.accounts.Accounts;
import dev.stackroll.catalog.accounts.OneTimeLinks;
import dev.stackroll.catalog.accounts.SignIn;
import dev.stackroll.catalog.accounts.SignInAttempts;
import dev.stackroll.model.Problem;
import dev.stackroll.model.schema.Property;
import dev.stackroll.model.schema.Schema;
import dev.stackroll.protocol.visitors.IpAddresses;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import java.net.Inet6Address;
import java.util.HexFormat;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Checks and changes passwords, and redeems the one-time links that set them. */
@Doc(tag = "accounts")
public final class PasswordOperations {
  private static final int MIN_PASSWORD_LENGTH = 10;
  private static final int MAX_PASSWORD_LENGTH = 200;
  private static final int MAX_SECRET_LENGTH = 200;

  /** One subscriber has a whole /64 of IPv6, so attempts are counted by its first eight bytes. */
  private static final int SUBSCRIBER_BYTES = 8;

  @Schema(name = "NewPassword")
  public record NewPassword(
      @JsonValue @Property(password = true, min = MIN_PASSWORD_LENGTH, max = MAX_PASSWORD_LENGTH)
          String text) {}

  /** A password that is only checked has no least length: a short one is merely wrong. */
  public record SignInRequest(
      Email email,
      @Property(password = true, min = 1, max = MAX_PASSWORD_LENGTH) String password) {}

  public record PasswordChange(
      @Property(password = true, min = 1, max = MAX_PASSWORD_LENGTH) String currentPassword,
      NewPassword password) {}

  public record LinkSecret(
      @Property(value = "The fragment of the link's URL.", max = MAX_SECRET_LENGTH)
          String secret) {}

  /** Its parts are read in turn, since the link decides which of them are needed. */
  public record Redemption(
      String secret,
      NewPassword password,
      @Property("A setup link needs it. A password link ignores it.") @Nullable String email,
      @Property(max = BodyReader.MAX_NAME_LENGTH) @Nullable String name) {}

  record FirstEmail(Email email) {}

  record NameAndPassword(
      @Property(max = BodyReader.MAX_NAME_LENGTH) @Nullable String name, NewPassword password) {}

  public record LinkReply(
      @Property(choices = "setup, password") String purpose,
      @Property("Of the account whose password it sets.") @Nullable String email) {}

  private final Accounts accounts;
  private final SignInAttempts attempts;
  private final OneTimeLinks links;
  private final PasswordHasher hasher;

  public PasswordOperations(
      Vertx vertx, Accounts accounts, SignInAttempts attempts, OneTimeLinks links) {
    this.accounts = accounts;
    this.attempts = attempts;
    this.links = links;
    this.hasher = new PasswordHasher(vertx);
  }

  @Route(at = "POST /api/v2/auth/password", needs = Need.ACCOUNT)
  @Doc(
      summary = "Change one's own password",
      reply = "It is changed. The account's other sign-ins have ended.")
  public Future<Void> changePassword(Call call, PasswordChange change) {
    SignIn signIn = requireNonNull(call.caller().signIn());
    Refusal wrong = Refusal.ofField("current_password", "The current password is wrong.");
    return hasher
        .inTurn(
            turn ->
                check(call, turn, signIn.account().email(), change.currentPassword())
                    .map(checked -> checked.orElseThrow(() -> wrong))
                    .compose(account -> turn.hash(change.password().text())))
        .compose(hash -> accounts.changePassword(signIn, hash));
  }

  @Route(at = "POST /api/v2/auth/link", needs = Need.NOTHING)
  @Doc(
      summary = "Say what a one-time link is for, without using it",
      reply = "The link still works. One that is used, expired or unknown is a 404.")
  public Future<LinkReply> describeLink(LinkSecret link) {
    return accountOfLink(link.secret())
        .map(owner -> owner.map(Account::email).orElse(null))
        .map(email -> new LinkReply(email == null ? "setup" : "password", email));
  }

  /** Gives the account if the password is right, and fails otherwise. */
  public Future<Account> authenticate(Call call, SignInRequest request) {
    String wrong =
        "The email or the password is wrong. A server admin can reset a forgotten password.";
    return hasher
        .inTurn(turn -> check(call, turn, request.email().address(), request.password()))
        .map(checked -> checked.orElseThrow(() -> new Problem(UNAUTHENTICATED, wrong)));
  }

  /** Sets the password of the link's account, or creates the server's first account. */
  public Future<Account> redeem(RequestBody<Redemption> body) {
    String secret = body.readPart(LinkSecret.class).secret();
    return accountOfLink(secret)
        .compose(
            owner ->
                owner.isPresent()
                    ? setPassword(secret, owner.get(), body)
                    : createFirstAccount(secret, body));
  }

  /** Names the sender of a request, as the limits on wrong passwords know it. */
  public static String sender(Call call) {
    String address = call.senderAddress();
    return IpAddresses.parse(address) instanceof Inet6Address wide
        ? HexFormat.of().formatHex(wide.getAddress(), 0, SUBSCRIBER_BYTES)
        : address;
  }

  /**
   * An address that may be forged is counted apart from the real one. A guesser who claims the
   * owner's address then gains no exemption from the account's limit, and cannot use up the
   * attempts of somebody who connects from there.
   */
  private static String senderOfAttempt(Call call) {
    return call.senderMayBeForged() ? "claimed " + sender(call) : sender(call);
  }

  /** The result is empty for the link that sets the server up. */
  private Future<Optional<Account>> accountOfLink(String secret) {
    return links.purpose(secret).map(purpose -> Optional.ofNullable(purpose.account()));
  }

  private Future<Account> createFirstAccount(String secret, RequestBody<Redemption> body) {
    Email email = body.readPart(FirstEmail.class).email();
    NameAndPassword sent = body.readPart(NameAndPassword.class);
    return hasher
        .inTurn(turn -> turn.hash(sent.password().text()))
        .compose(hash -> links.createFirstAccount(secret, email.address(), sent.name(), hash));
  }

  private Future<Account> setPassword(String secret, Account owner, RequestBody<Redemption> body) {
    NameAndPassword sent = body.readPart(NameAndPassword.class);
    return hasher
        .inTurn(turn -> turn.hash(sent.password().text()))
        .compose(hash -> links.setPassword(secret, owner.id(), sent.name(), hash));
  }

  /** The result is empty if the password is wrong. An unknown email costs the same work. */
  private Future<Optional<Account>> check(
      Call call, PasswordHasher.Turn turn, String email, String password) {
    String sender = senderOfAttempt(call);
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
}
