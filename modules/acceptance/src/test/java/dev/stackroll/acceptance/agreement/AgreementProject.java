package dev.stackroll.acceptance.agreement;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.stackroll.acceptance.support.ApiClient;
import dev.stackroll.acceptance.support.ApiReply;
import dev.stackroll.acceptance.support.TestServer;
import dev.stackroll.analytics.rules.DefinitionShape;
import dev.stackroll.analytics.rules.RuleChanges;
import dev.stackroll.model.Json;
import dev.stackroll.server.Stackroll;
import java.time.Duration;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** A project, used through the API. It outlasts the server's restarts. */
record AgreementProject(TestServer server, ApiClient.TestProject project) {
  static AgreementProject create(TestServer server, ZoneId zone) {
    return new AgreementProject(server, server.admin().createProject("Shop", zone.getId()));
  }

  /** Takes the days for each kind of data, by the API's names. */
  AgreementProject keeping(Map<String, Integer> days) {
    server
        .admin()
        .patch(project.path("analytics/rules"), Map.of("retention_days", days))
        .expect(200);
    return this;
  }

  void send(SentHit... events) {
    send(List.of(events));
  }

  /** Errors have a route of their own, so each run of one kind is a post. */
  void send(List<SentHit> events) {
    List<ObjectNode> post = new ArrayList<>();
    for (int i = 0; i < events.size(); i++) {
      boolean error = events.get(i).isError();
      post.add(events.get(i).json());
      if (i + 1 == events.size() || events.get(i + 1).isError() != error) {
        ApiReply receipt =
            server
                .admin()
                .as(project.serverKey())
                .post(error ? "events" : "track", post)
                .expect(202);
        assertThat(receipt.json().required("accepted").intValue())
            .as(receipt.body())
            .isEqualTo(post.size());
        post.clear();
      }
    }
  }

  void define(List<String> dimensions) {
    ApiReply answer =
        server
            .admin()
            .post(project.path("analytics/definitions"), Map.of("dimensions", dimensions));
    assertThat(answer.status()).as(answer.body()).isIn(200, 201);
  }

  /** Adds what the server would add by itself, if the project had far more events. */
  void defineAutomatic(List<String> dimensions, List<String> events) {
    Stackroll stackroll = server.stackroll();
    var shape = new DefinitionShape(dimensions, events);
    new RuleChanges(stackroll.vertx(), stackroll.database(), stackroll.projects(), server.clock())
        .apply(Long.parseLong(project.id()), draft -> draft.addAutomaticDefinition(shape, 0))
        .await();
  }

  void index(String dimension, String groupBy) {
    server
        .admin()
        .post(
            project.path("analytics/indexes"),
            Map.of("dimension", dimension, "group_by", List.of(groupBy)))
        .expect(201);
  }

  void dropDefinitions() {
    definitions()
        .column("id")
        .forEach(
            id -> server.admin().delete(project.path("analytics/definitions/" + id)).expect(204));
  }

  void awaitBackfill() {
    await()
        .pollInterval(Duration.ofMillis(50))
        .atMost(Duration.ofMinutes(2))
        .untilAsserted(() -> assertThat(definitions().column("state")).containsOnly("ready"));
  }

  private ApiReply definitions() {
    return server.admin().get(project.path("analytics/definitions"));
  }

  JsonNode ask(ObjectNode query, String source) {
    return server
        .admin()
        .post(project.path("analytics/query"), query.deepCopy().put("source", source))
        .expect(200)
        .json();
  }

  /** The visitors at each step. Without a window, the steps lie in one session. */
  List<String> funnel(String time, Integer windowMinutes, String... events) {
    ObjectNode query = Json.object().put("time", time).put("window_minutes", windowMinutes);
    Stream.of(events).forEach(event -> query.withArray("steps").addObject().put("event", event));
    return server
        .admin()
        .post(project.path("analytics/funnel"), query)
        .expect(200)
        .json()
        .get("steps")
        .findValuesAsText("visitors");
  }

  static List<String> sourcesOf(JsonNode answer) {
    return answer.at("/plan/steps").findValuesAsText("source");
  }
}
