package dev.stackroll.acceptance.access;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.hash.Hashing;
import dev.stackroll.acceptance.support.ApiClient;
import dev.stackroll.acceptance.support.ApiReply;
import dev.stackroll.acceptance.support.TestServer;
import dev.stackroll.catalog.accounts.Account;
import dev.stackroll.catalog.accounts.Accounts;
import dev.stackroll.catalog.accounts.SignInAttempts;
import dev.stackroll.catalog.accounts.SignIns;
import dev.stackroll.model.Json;
import dev.stackroll.postgres.Database;
import dev.stackroll.postgres.PostgresSettings;
import dev.stackroll.testkit.TestStores;
import io.vertx.sqlclient.Tuple;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.TestMethodOrder;

/** What needs a server with no account, a proxy in front, or a clock that leaps. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
@Tag("stores")
class SetupAndLimitsTest {
  private static final String PUBLIC_URL = "https://tools.example/errors";

  private static final Map<String, String> BEHIND_A_PROXY =
      Map.of(
          "STACKROLL_HTTP_PUBLIC_URL", PUBLIC_URL, "STACKROLL_HTTP_TRUSTED_PROXIES", "127.0.0.1");

  private final TestServer server = TestServer.start(BEHIND_A_PROXY);
  private final ApiClient admin = server.admin();
  private final ApiClient stranger = admin.as(null);
  private final Database database =
      new Database(
          server.stackroll().vertx(),
          PostgresSettings.of(TestStores.shared().postgresUrl(), server.name()),
          "test",
          1);

  @AfterAll
  void stop() {
    server.close();
  }

  @Test
  @Order(1)
  void aSetupLinkCreatesTheFirstAdminWhoCannotThenBeLost() {
    String expired = setupLink();
    server.clock().advance(Duration.ofHours(25));
    stranger.post("auth/link", Map.of("secret", SignedInBrowser.secretOf(expired))).expect(404);
    String link = setupLink();
    String spare = SignedInBrowser.secretOf(setupLink());
    String secret = SignedInBrowser.secretOf(link);
    assertThat(link).startsWith(PUBLIC_URL + "/welcome#");
    assertThat(stranger.get("auth/me").json()).isEqualTo(Json.object().put("setup_needed", true));
    assertThat(stranger.post("auth/link", Map.of("secret", secret)).json())
        .isEqualTo(Json.object().put("purpose", "setup"));
    stranger
        .post("auth/redeem", Map.of("secret", secret, "password", SignedInBrowser.PASSWORD))
        .expect(422);

    ApiReply redeemed =
        stranger.post(
            "auth/redeem",
            Map.of(
                "secret",
                secret,
                "password",
                SignedInBrowser.PASSWORD,
                "email",
                "owner@example.com"),
            "Origin",
            "https://tools.example");

    SignedInBrowser owner = SignedInBrowser.of(admin, redeemed);
    assertThat(redeemed.header("Set-Cookie").orElseThrow())
        .startsWith("stackroll=")
        .contains("Secure", "Path=/errors;");
    stranger
        .post(
            "auth/redeem",
            Map.of(
                "secret", spare, "password", SignedInBrowser.PASSWORD, "email", "late@example.com"))
        .expect(404);
    assertThat(server.stackroll().issueSetupLink().await()).isEmpty();

    String self = "accounts/" + owner.id();
    owner.send("PATCH", self, Map.of("server_admin", false)).problem(409, "conflict");
    owner.send("DELETE", self).problem(409, "conflict");
    owner
        .send("POST", "accounts", Map.of("email", "deputy@example.com", "server_admin", true))
        .expect(201);
    assertThat(
            owner
                .send("PATCH", self, Map.of("server_admin", false, "name", "Former owner"))
                .expect(200)
                .text("name"))
        .isEqualTo("Former owner");
    owner.get("accounts").expect(403);
  }

  @Test
  void aGuesserIsHeldUpForMinutesAndTheOwnerNotAtAll() {
    SignedInBrowser owner = SignedInBrowser.invitedBy(admin);
    var guesses =
        IntStream.range(0, 8)
            .mapToObj(
                i ->
                    CompletableFuture.supplyAsync(
                        () -> owner.signIn("a guess", from("2001:db8::" + i)).status()))
            .toList();
    assertThat(guesses.stream().map(CompletableFuture::join))
        .containsExactlyInAnyOrder(401, 401, 401, 401, 401, 429, 429, 429);

    ApiReply held = owner.signIn(SignedInBrowser.PASSWORD, from("2001:db8::99"));
    held.problem(429, "rate_limited");
    owner.signIn(SignedInBrowser.PASSWORD, from("192.0.2.1")).expect(200);

    long wait = Long.parseLong(held.header("Retry-After").orElseThrow());
    assertThat(wait).isBetween(200L, 300L);
    server.clock().advance(Duration.ofSeconds(wait));
    owner.signIn(SignedInBrowser.PASSWORD, from("2001:db8::99")).expect(200);
  }

  @Test
  void manyGuessersCloseAnEmailToAllButItsLastAddress() {
    SignedInBrowser owner = SignedInBrowser.invitedBy(admin);
    owner.signIn(SignedInBrowser.PASSWORD, from("192.0.2.2")).expect(200);

    IntStream.range(0, 20).forEach(i -> countWrongPassword(owner.email(), "198.51.100." + i));

    owner.signIn(SignedInBrowser.PASSWORD, from("192.0.2.3")).expect(429);
    owner.signIn(SignedInBrowser.PASSWORD, from("192.0.2.2")).expect(200);
  }

  @Test
  void oneAddressCannotTryEmailAfterEmail() {
    IntStream.range(0, 30).forEach(i -> countWrongPassword(i + "@example.com", "203.0.113.1"));

    var form = Map.of("email", "next@example.com", "password", "a guess");
    stranger.post("auth/sign-in", form, from("203.0.113.1")).expect(429);
    stranger.post("auth/sign-in", form, from("203.0.113.2")).expect(401);
  }

  @Test
  void anAccountKeepsItsTwentyNewestSignIns() {
    SignedInBrowser oldest = SignedInBrowser.invitedBy(admin);
    Account account =
        new Accounts(database, server.clock()).findByEmail(oldest.email()).await().orElseThrow();
    var signIns = new SignIns(database, server.clock());

    IntStream.range(0, 19).forEach(i -> signIns.start(account, "192.0.2.4").await());
    assertThat(oldest.isSignedIn()).isTrue();
    signIns.start(account, "192.0.2.4").await();
    assertThat(oldest.isSignedIn()).isFalse();
  }

  @Test
  void whatExpiresStopsWorkingAndIsRemoved() {
    SignedInBrowser person = SignedInBrowser.invitedBy(admin);
    var link =
        Map.of(
            "secret",
            SignedInBrowser.secretOf(
                SignedInBrowser.invite(admin).json().at("/link/url").asText()));
    countWrongPassword(person.email(), "192.0.2.5");

    server.clock().advance(Duration.ofDays(8));
    stranger.post("auth/link", link).expect(404);
    assertThat(person.isSignedIn()).isTrue();
    server.clock().advance(Duration.ofDays(23));
    assertThat(person.isSignedIn()).isFalse();

    SignedInBrowser again = SignedInBrowser.of(admin, person.signIn(SignedInBrowser.PASSWORD));
    String secret =
        SignedInBrowser.secretOf(SignedInBrowser.invite(admin).json().at("/link/url").asText());
    assertThat(column("SELECT encode(secret_hash, 'hex') FROM sign_ins"))
        .containsExactly(sha256(again.cookie().replaceFirst(".*=", "")));
    assertThat(column("SELECT encode(secret_hash, 'hex') FROM one_time_links"))
        .containsExactly(sha256(secret));
    assertThat(column("SELECT id::text FROM sign_in_attempts")).isEmpty();
    assertThat(column("SELECT password_hash FROM accounts WHERE password_hash IS NOT NULL"))
        .isNotEmpty()
        .allMatch(hash -> hash.startsWith("$2b$11$"));
  }

  @Test
  @Order(Integer.MAX_VALUE)
  void aRestartSendsSocketsAwayAndKeepsSignIns() {
    SignedInBrowser person = SignedInBrowser.invitedBy(admin);
    LiveSocketClient watcher = LiveSocketClient.of(person, "live");

    server.restart(BEHIND_A_PROXY);

    assertThat(watcher.closeCode()).isEqualTo(1001);
    LiveSocketClient.of(
            server.admin().as(null),
            "live",
            "Cookie",
            person.cookie(),
            "Origin",
            "https://tools.example")
        .close();
  }

  private String setupLink() {
    return server.stackroll().issueSetupLink().await().orElseThrow();
  }

  /** Without the time that checking it takes. */
  private void countWrongPassword(String email, String sender) {
    new SignInAttempts(database, server.clock()).begin(email, sender).await();
  }

  private List<String> column(String sql) {
    return database.query(sql, Tuple.tuple(), row -> row.getString(0)).await();
  }

  private static String sha256(String text) {
    return Hashing.sha256().hashString(text, UTF_8).toString();
  }

  private static String[] from(String address) {
    return new String[] {"X-Forwarded-For", address};
  }
}
