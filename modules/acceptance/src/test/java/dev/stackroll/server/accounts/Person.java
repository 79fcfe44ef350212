package dev.stackroll.server.accounts;

import com.fasterxml.jackson.databind.JsonNode;
import dev.stackroll.model.Json;
import dev.stackroll.server.Answer;
import dev.stackroll.server.ApiClient;
import java.net.URI;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublishers;
import java.util.Map;
import java.util.UUID;

/** A signed-in browser. */
record Person(ApiClient client, String id, String email, String cookie, String csrfToken) {
  static final String PASSWORD = "a long enough password";

  /** A new account, whose invitation has been taken up. */
  static Person invitedBy(ApiClient admin) {
    return redeeming(admin, invite(admin).json().at("/link/url").asText(), PASSWORD);
  }

  static Answer invite(ApiClient admin) {
    return admin.post("accounts", Map.of("email", UUID.randomUUID() + "@example.com")).expect(201);
  }

  static Person redeeming(ApiClient client, String link, String password) {
    return of(
        client,
        client
            .as(null)
            .post("auth/redeem", Map.of("secret", secretOf(link), "password", password)));
  }

  static Person of(ApiClient client, Answer signedIn) {
    JsonNode account = signedIn.expect(200).json().required("account");
    String cookie = signedIn.header("Set-Cookie").orElseThrow().replaceFirst(";.*", "");
    return new Person(
        client.as(null),
        account.required("id").asText(),
        account.required("email").asText(),
        cookie,
        signedIn.text("csrf_token"));
  }

  static String secretOf(String link) {
    return URI.create(link).getFragment();
  }

  Answer signIn(String password, String... headers) {
    return client.post("auth/sign-in", Map.of("email", email, "password", password), headers);
  }

  Person as(String role, ApiClient.TestProject project, ApiClient admin) {
    admin.put(project.path("members"), Map.of("email", email, "role", role)).expect(200);
    return this;
  }

  boolean isSignedIn() {
    return get("auth/me").expect(200).json().has("account");
  }

  Answer get(String path) {
    return client.send(client.request(path).header("Cookie", cookie));
  }

  Answer send(String method, String path) {
    return send(method, path, Map.of());
  }

  Answer send(String method, String path, Object body) {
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
