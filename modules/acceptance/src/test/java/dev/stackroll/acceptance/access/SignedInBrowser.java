package dev.stackroll.acceptance.access;

import com.fasterxml.jackson.databind.JsonNode;
import dev.stackroll.acceptance.support.ApiClient;
import dev.stackroll.acceptance.support.ApiReply;
import dev.stackroll.model.Json;
import java.net.URI;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublishers;
import java.util.Map;
import java.util.UUID;

/** A signed-in browser. */
record SignedInBrowser(ApiClient client, String id, String email, String cookie, String csrfToken) {
  static final String PASSWORD = "a long enough password";

  /** A new account, whose invitation has been taken up. */
  static SignedInBrowser invitedBy(ApiClient admin) {
    return redeeming(admin, invite(admin).json().at("/link/url").asText(), PASSWORD);
  }

  static ApiReply invite(ApiClient admin) {
    return admin.post("accounts", Map.of("email", UUID.randomUUID() + "@example.com")).expect(201);
  }

  static SignedInBrowser redeeming(ApiClient client, String link, String password) {
    return of(
        client,
        client
            .as(null)
            .post("auth/redeem", Map.of("secret", secretOf(link), "password", password)));
  }

  static SignedInBrowser of(ApiClient client, ApiReply signedIn) {
    JsonNode account = signedIn.expect(200).json().required("account");
    String cookie = signedIn.header("Set-Cookie").orElseThrow().replaceFirst(";.*", "");
    return new SignedInBrowser(
        client.as(null),
        account.required("id").asText(),
        account.required("email").asText(),
        cookie,
        signedIn.text("csrf_token"));
  }

  static String secretOf(String link) {
    return URI.create(link).getFragment();
  }

  ApiReply signIn(String password, String... headers) {
    return client.post("auth/sign-in", Map.of("email", email, "password", password), headers);
  }

  SignedInBrowser as(String role, ApiClient.TestProject project, ApiClient admin) {
    admin.put(project.path("members"), Map.of("email", email, "role", role)).expect(200);
    return this;
  }

  boolean isSignedIn() {
    return get("auth/me").expect(200).json().has("account");
  }

  ApiReply get(String path) {
    return client.send(client.request(path).header("Cookie", cookie));
  }

  ApiReply send(String method, String path) {
    return send(method, path, Map.of());
  }

  ApiReply send(String method, String path, Object body) {
    return client.send(
        request(client, method, path, body)
            .header("Cookie", cookie)
            .header("X-CSRF-Token", csrfToken));
  }

  static HttpRequest.Builder request(ApiClient client, String method, String path, Object body) {
    return client
        .request(path)
        .method(
            method,
            method.equals("GET")
                ? BodyPublishers.noBody()
                : BodyPublishers.ofByteArray(Json.bytes(body)));
  }
}
