package dev.stackroll.bench.faults;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import dev.stackroll.model.Json;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublishers;
import java.net.http.HttpResponse;
import java.net.http.HttpResponse.BodyHandlers;
import java.util.Base64;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;

/** A client that sends each request again until it gets a final answer, as the docs ask of one. */
public final class RetryingClient {
  private static final Set<Integer> RETRIED_STATUSES = Set.of(429, 503);

  private final HttpClient client =
      HttpClient.newBuilder()
          .version(HttpClient.Version.HTTP_1_1)
          .proxy(HttpClient.Builder.NO_PROXY)
          .build();
  private final Supplier<URI> base;
  private final String authorization;

  /** The base is asked for at each attempt, since a restarted server has another port. */
  public RetryingClient(Supplier<URI> base, String authorization) {
    this.base = base;
    this.authorization = authorization;
  }

  /** The URL must hold a user and a password. */
  public static RetryingClient at(URI url) {
    byte[] credentials = url.getUserInfo().getBytes(UTF_8);
    return new RetryingClient(
        () -> url, "Basic " + Base64.getEncoder().encodeToString(credentials));
  }

  JsonNode get(String path) throws Exception {
    return Json.read(succeed("GET", path, "", Map.of()).body());
  }

  public JsonNode post(String path, String body) throws Exception {
    return Json.read(succeed("POST", path, body, Map.of()).body());
  }

  public HttpResponse<String> succeed(
      String method, String path, String body, Map<String, String> headers) throws Exception {
    return expect(Set.of(200, 201, 202, 204), method, path, body, headers);
  }

  /** Any other final status, such as a 500, fails the run. */
  HttpResponse<String> expect(
      Set<Integer> statuses, String method, String path, String body, Map<String, String> headers)
      throws Exception {
    HttpResponse<String> response =
        BoundedWait.until(method + " " + path, () -> attempt(method, path, body, headers));
    if (!statuses.contains(response.statusCode())) {
      throw new IllegalStateException(
          "%s %s gave %d: %s".formatted(method, path, response.statusCode(), response.body()));
    }
    return response;
  }

  private Optional<HttpResponse<String>> attempt(
      String method, String path, String body, Map<String, String> headers)
      throws InterruptedException {
    HttpRequest.Builder request =
        HttpRequest.newBuilder(URI.create(base.get() + path))
            .method(method, BodyPublishers.ofString(body))
            .header("Authorization", authorization)
            .header("Content-Type", "application/json")
            .timeout(BoundedWait.LIMIT);
    headers.forEach(request::header);
    try {
      return Optional.of(client.send(request.build(), BodyHandlers.ofString()))
          .filter(response -> !RETRIED_STATUSES.contains(response.statusCode()));
    } catch (IOException serverIsAway) {
      return Optional.empty();
    }
  }
}
