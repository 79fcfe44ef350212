package dev.stackroll.acceptance.access;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.stackroll.acceptance.support.ApiClient;
import dev.stackroll.acceptance.support.ApiReply;
import dev.stackroll.acceptance.support.TestServer;
import dev.stackroll.model.Json;
import java.net.http.HttpRequest;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("stores")
class SignInTest {
  private static final String OTHER_PASSWORD = "quite another password";

  private final TestServer server = TestServer.shared();
  private final ApiClient admin = server.admin();
  private final ApiClient stranger = admin.as(null);

  @Test
  void anInvitationSetsThePasswordOnceAndSignsIn() {
    ApiReply invited =
        admin.post("accounts", Map.of("email", " New.Hire@Example.com ")).expect(201);
    String link = invited.json().at("/link/url").asText();
    var secret = Map.of("secret", SignedInBrowser.secretOf(link));
    assertThat(link).startsWith(admin.base() + "/welcome#");
    assertThat(invited.text("name")).isEqualTo("new.hire");
    assertThat(invited.text("has_password")).isEqualTo("false");
    assertThat(stranger.post("auth/link", secret).json())
        .isEqualTo(Json.object().put("purpose", "password").put("email", "new.hire@example.com"));

    SignedInBrowser person = SignedInBrowser.redeeming(admin, link, SignedInBrowser.PASSWORD);

    JsonNode me = person.get("auth/me").json();
    assertThat(me.at("/account/has_password").asBoolean()).isTrue();
    assertThat(me.at("/account/server_admin").asBoolean()).isFalse();
    assertThat(me.get("csrf_token").asText()).isEqualTo(person.csrfToken());
    stranger.post("auth/link", secret).problem(404, "not_found");
    admin.post("accounts", Map.of("email", "NEW.HIRE@example.com")).problem(409, "conflict");
    ApiReply again =
        stranger
            .post(
                "auth/sign-in",
                Map.of("email", "NEW.hire@example.com", "password", SignedInBrowser.PASSWORD))
            .expect(200);
    assertThat(again.header("Set-Cookie").orElseThrow())
        .startsWith("stackroll_" + admin.base().getPort() + "=")
        .containsIgnoringCase("HttpOnly")
        .contains("SameSite=Lax", "Path=/;")
        .doesNotContain("Secure");
  }

  @Test
  void aLinkThatIsUsedTwiceAtOnceWorksOnce() {
    var form =
        Map.of(
            "secret",
            SignedInBrowser.secretOf(SignedInBrowser.invite(admin).json().at("/link/url").asText()),
            "password",
            SignedInBrowser.PASSWORD);

    var uses =
        Stream.generate(
                () ->
                    CompletableFuture.supplyAsync(
                        () -> stranger.post("auth/redeem", form).status()))
            .limit(3)
            .toList();

    assertThat(uses.stream().map(CompletableFuture::join)).containsExactlyInAnyOrder(200, 404, 404);
  }

  @Test
  void aWrongPasswordAnUnknownEmailAndAnOpenInvitationGetOneAnswer() {
    ApiReply wrong = SignedInBrowser.invitedBy(admin).signIn(OTHER_PASSWORD);

    wrong.problem(401, "unauthenticated");
    assertThat(wrong.header("WWW-Authenticate")).contains("Bearer");
    for (String email :
        List.of("nobody@example.com", SignedInBrowser.invite(admin).text("email"))) {
      assertThat(
              stranger
                  .post("auth/sign-in", Map.of("email", email, "password", OTHER_PASSWORD))
                  .body())
          .isEqualTo(wrong.body());
    }
  }

  @Test
  void allOfALongPasswordCountsHoweverItsAccentsAreComposed() {
    String start = " " + "\u00e9".repeat(90);
    SignedInBrowser person =
        SignedInBrowser.redeeming(
            admin, SignedInBrowser.invite(admin).json().at("/link/url").asText(), start + "a");

    person.signIn(start + "b").expect(401);
    person.signIn(start.replace("\u00e9", "e\u0301") + "a").expect(200);
  }

  @Test
  void aBadFieldIsNamedAndLeavesTheLinkUnspent() {
    String secret =
        SignedInBrowser.secretOf(SignedInBrowser.invite(admin).json().at("/link/url").asText());

    for (Object password : List.of("too short", "x".repeat(201), 12_345_678_901L)) {
      assertNames(
          "password", stranger.post("auth/redeem", Map.of("secret", secret, "password", password)));
    }
    assertNames("email", admin.post("accounts", Map.of("email", "no at sign")));
    assertNames(
        "server_admin", admin.post("accounts", Map.of("email", "a@b", "server_admin", "yes")));
    admin.delete("accounts/first").problem(404, "not_found");
    admin.post("accounts/0/password-link").problem(404, "not_found");
    stranger.post("auth/link", Map.of("secret", secret)).expect(200);
  }

  @Test
  void changingThePasswordEndsTheOtherSignInsAndLinks() {
    SignedInBrowser here = SignedInBrowser.invitedBy(admin);
    SignedInBrowser elsewhere = SignedInBrowser.of(admin, here.signIn(SignedInBrowser.PASSWORD));
    String link = passwordLink(here);

    assertNames(
        "current_password",
        here.send(
            "POST",
            "auth/password",
            Map.of("current_password", "wrong", "password", OTHER_PASSWORD)));
    here.send(
            "POST",
            "auth/password",
            Map.of("current_password", SignedInBrowser.PASSWORD, "password", OTHER_PASSWORD))
        .expect(204);

    assertThat(here.isSignedIn()).isTrue();
    elsewhere.get("projects").problem(401, "unauthenticated");
    stranger.post("auth/link", Map.of("secret", SignedInBrowser.secretOf(link))).expect(404);
    here.signIn(SignedInBrowser.PASSWORD).expect(401);
    here.signIn(OTHER_PASSWORD).expect(200);
  }

  @Test
  void aResetEndsEverySignInAndOnlyItsLatestLinkWorks() {
    SignedInBrowser person = SignedInBrowser.invitedBy(admin);
    String earlier = passwordLink(person);

    SignedInBrowser reset = SignedInBrowser.redeeming(admin, passwordLink(person), OTHER_PASSWORD);

    assertThat(person.isSignedIn()).isFalse();
    assertThat(reset.isSignedIn()).isTrue();
    stranger.post("auth/link", Map.of("secret", SignedInBrowser.secretOf(earlier))).expect(404);
  }

  @Test
  void signingOutOrRemovalEndsTheCookie() {
    SignedInBrowser first = SignedInBrowser.invitedBy(admin);
    SignedInBrowser second = SignedInBrowser.of(admin, first.signIn(SignedInBrowser.PASSWORD));

    assertThat(first.send("POST", "auth/sign-out").expect(204).header("Set-Cookie").orElseThrow())
        .contains("Max-Age=0");
    assertThat(first.get("auth/me").json()).isEqualTo(Json.object().put("setup_needed", false));
    first.send("POST", "auth/sign-out").expect(204);
    assertThat(second.isSignedIn()).isTrue();

    admin.delete("accounts/" + second.id()).expect(204);
    assertThat(second.isSignedIn()).isFalse();
  }

  @Test
  void aChangeByCookieNeedsThatCookiesCsrfToken() {
    SignedInBrowser person = SignedInBrowser.invitedBy(admin);
    String othersToken =
        SignedInBrowser.of(admin, person.signIn(SignedInBrowser.PASSWORD)).csrfToken();

    for (String path : List.of("flush", "auth/sign-out")) {
      assertThat(stranger.post(path, "", "Cookie", person.cookie()).problem(403, "forbidden"))
          .contains("X-CSRF-Token");
      stranger.post(path, "", "Cookie", person.cookie(), "X-CSRF-Token", othersToken).expect(403);
      person.send("POST", path).expect(204);
    }
  }

  @Test
  void anotherSitesPageCannotSignIn() {
    SignedInBrowser person = SignedInBrowser.invitedBy(admin);

    for (String origin : List.of("https://other.example", "http://127.0.0.1:1", "null")) {
      person.signIn(SignedInBrowser.PASSWORD, "Origin", origin).problem(403, "forbidden");
    }
    person.signIn(SignedInBrowser.PASSWORD, "Sec-Fetch-Site", "same-site").expect(403);
    stranger.post("auth/redeem", Map.of(), "Sec-Fetch-Site", "cross-site").expect(403);
    person.signIn(SignedInBrowser.PASSWORD, "Origin", admin.base().toString()).expect(200);
  }

  @Test
  void aTokenWinsOverACookieButAProxysPasswordOrAStrangeCookieDoesNot() {
    ApiClient.TestProject project = admin.createProject();
    SignedInBrowser person = SignedInBrowser.invitedBy(admin);
    ApiClient token = admin.withNewToken("read", project);

    assertThat(token.send(token.request("projects").header("Cookie", person.cookie())).column("id"))
        .containsExactly(project.id());
    person.get("projects?access_token=unknown").expect(401);
    HttpRequest.Builder proxied =
        stranger
            .request("projects")
            .header("Authorization", "Basic dXNlcjpwYXNz")
            .header("Cookie", "theme={\"a\": 1}; " + person.cookie());
    assertThat(stranger.send(proxied).rows()).isEmpty();
  }

  private String passwordLink(SignedInBrowser person) {
    return admin.post("accounts/" + person.id() + "/password-link").expect(201).text("url");
  }

  private static void assertNames(String field, ApiReply answer) {
    assertThat(answer.expect(422).json().get("errors").fieldNames())
        .toIterable()
        .containsExactly(field);
  }
}
