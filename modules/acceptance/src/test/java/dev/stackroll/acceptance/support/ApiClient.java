package dev.stackroll.acceptance.support;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.collect.Iterables;
import dev.stackroll.model.Json;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.net.URLEncoder;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublishers;
import java.net.http.HttpResponse.BodyHandlers;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;

/** Calls a server with one credential. A path that has no slash in front is under /api/v2/. */
public record ApiClient(URI base, String credential) {
  private static final HttpClient HTTP =
      HttpClient.newBuilder().proxy(HttpClient.Builder.NO_PROXY).build();

  public record TestProject(String id, String key, String serverKey) {
    public String path(String rest) {
      return "projects/" + id + "/" + rest;
    }
  }

  /** With null, no credential is sent. */
  public ApiClient as(String otherCredential) {
    return new ApiClient(base, otherCredential);
  }

  public TestProject createProject() {
    return createProject("Shop", "UTC");
  }

  public TestProject createProject(String name, String timeZone) {
    JsonNode json =
        post("projects", Map.of("name", name, "time_zone", timeZone)).expect(201).json();
    return new TestProject(
        json.get("id").asText(), json.get("key").asText(), json.get("server_key").asText());
  }

  /** Issues a token, and calls with that. */
  public ApiClient withNewToken(String role, TestProject... projects) {
    List<String> ids = Arrays.stream(projects).map(TestProject::id).toList();
    ApiReply issued = post("tokens", Map.of("name", "test", "role", role, "projects", ids));
    return as(issued.expect(201).text("token"));
  }

  /** Posts with the project's key, and expects a 202. */
  public ApiReply submit(TestProject project, Object events) {
    return as(project.key()).post("events", events).expect(202);
  }

  public void flush() {
    post("flush").expect(204);
  }

  /** The query is names and values in turn, not yet encoded. */
  public ApiReply get(String path, String... query) {
    return send(request(path, query).GET());
  }

  public ApiReply post(String path) {
    return post(path, "");
  }

  /** Text and bytes go as they are, and anything else as JSON. */
  public ApiReply post(String path, Object body, String... headers) {
    byte[] bytes =
        body instanceof byte[] raw
            ? raw
            : body instanceof String text ? text.getBytes(UTF_8) : Json.bytes(body);
    HttpRequest.Builder request = request(path).POST(BodyPublishers.ofByteArray(bytes));
    return send(headers.length == 0 ? request : request.headers(headers));
  }

  public ApiReply delete(String path) {
    return send(request(path).DELETE());
  }

  public ApiReply follow(ApiReply from, String relation) {
    return get(from.link(relation).orElseThrow(() -> new AssertionError("No link " + relation)));
  }

  /** The first page and every one after it. */
  public List<ApiReply> pages(String path, String... query) {
    List<ApiReply> pages = new ArrayList<>(List.of(get(path, query).expect(200)));
    while (Iterables.getLast(pages).link("next").isPresent()) {
      pages.add(follow(Iterables.getLast(pages), "next").expect(200));
    }
    return pages;
  }

  public HttpRequest.Builder request(String path, String... query) {
    var url = new StringBuilder(path);
    for (int i = 0; i < query.length; i += 2) {
      url.append(url.indexOf("?") < 0 ? '?' : '&');
      url.append(query[i]).append('=').append(URLEncoder.encode(query[i + 1], UTF_8));
    }
    HttpRequest.Builder request =
        HttpRequest.newBuilder(base.resolve("/api/v2/").resolve(url.toString()))
            .timeout(Duration.ofMinutes(2));
    return credential == null ? request : request.header("Authorization", "Bearer " + credential);
  }

  public ApiReply send(HttpRequest.Builder request) {
    try {
      var response = HTTP.send(request.build(), BodyHandlers.ofString());
      return new ApiReply(response.statusCode(), response.headers(), response.body());
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    } catch (InterruptedException e) {
      throw new IllegalStateException(e);
    }
  }

  public ApiReply put(String path, Object body) {
    return send(request(path).PUT(BodyPublishers.ofByteArray(Json.bytes(body))));
  }

  public ApiReply patch(String path, Object body) {
    return send(request(path).method("PATCH", BodyPublishers.ofByteArray(Json.bytes(body))));
  }

  /** Null days keep it for ever. */
  public void retain(TestProject project, String kind, Integer days) {
    patch(
            project.path("analytics/rules"),
            Map.of("retention_days", Collections.singletonMap(kind, days)))
        .expect(200);
  }
}
