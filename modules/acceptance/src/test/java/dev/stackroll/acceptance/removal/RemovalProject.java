package dev.stackroll.acceptance.removal;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.stackroll.acceptance.support.ApiClient;
import dev.stackroll.acceptance.support.ApiReply;
import dev.stackroll.acceptance.support.TestServer;
import dev.stackroll.model.Json;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;

/** A project of a test's own, with short ways to fill it and to look behind the API. */
final class RemovalProject {
  final TestServer server;
  final ApiClient.TestProject project;

  /** The server's time when the project was made. */
  final Instant now;

  RemovalProject(TestServer server, String zone) {
    this.server = server;
    project = server.admin().createProject("Site", zone);
    now = server.clock().instant();
  }

  RemovalProject(TestServer server) {
    this(server, "UTC");
  }

  long id() {
    return Long.parseLong(project.id());
  }

  Instant daysAgo(int days) {
    return now.minus(Duration.ofDays(days));
  }

  RemovalProject retain(String kind, Integer days) {
    server.admin().retain(project, kind, days);
    return this;
  }

  /** The name makes its stack, and is its message. */
  static ObjectNode error(String name, Instant date, String user) {
    ObjectNode event = Json.object().put("type", "log").put("source", name).put("message", name);
    event
        .put("date", date.toString())
        .put("release", "1.0.0")
        .putObject("@user")
        .put("identity", user);
    return event;
  }

  /** Its message makes its stack, and is its title. */
  static ObjectNode failure(String message, Instant date, String user, String... tags) {
    ObjectNode event = error(message, date, user).put("type", "error").without("source");
    List.of(tags).forEach(event.putArray("tags")::add);
    return event;
  }

  static ObjectNode view(String page, Instant date, String visitor) {
    return Json.object()
        .put("name", "pageview")
        .put("url", "https://shop.example" + page)
        .put("date", date.toString())
        .put("visitor", visitor);
  }

  void submit(ObjectNode... events) {
    assertThat(server.admin().submit(project, List.of(events)).json().get("rejected")).isEmpty();
  }

  void track(ObjectNode... events) {
    ApiReply answer = server.admin().as(project.serverKey()).post("track", List.of(events));
    assertThat(answer.expect(202).json().get("rejected")).isEmpty();
  }

  ApiReply get(String route, String... query) {
    return server.admin().get(project.path(route), query);
  }

  long erase(String id) {
    return server
        .admin()
        .post(project.path("erase"), Map.of("id", id))
        .expect(200)
        .json()
        .required("events")
        .asLong();
  }
}
