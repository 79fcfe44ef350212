package dev.stackroll.acceptance.rollups;

import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import dev.stackroll.acceptance.support.ApiClient;
import dev.stackroll.acceptance.support.ApiClient.TestProject;
import dev.stackroll.acceptance.support.ApiReply;
import dev.stackroll.acceptance.support.TestServer;
import java.time.Duration;
import java.util.Map;

/** One project's rules, as its manager reaches them. */
record RulesApi(ApiClient client, TestProject project) {
  static RulesApi ofNewProject(TestServer server) {
    return new RulesApi(server.admin(), server.admin().createProject("Shop", "Asia/Kolkata"));
  }

  ApiReply get(String path) {
    return client.get(project.path("analytics/" + path));
  }

  /** Single quotes stand for double ones. */
  ApiReply post(String path, String json) {
    return client.post(project.path("analytics/" + path), json.replace('\'', '"'));
  }

  ApiReply patch(String json) {
    return client.send(
        client
            .request(project.path("analytics/rules"))
            .method(
                "PATCH",
                java.net.http.HttpRequest.BodyPublishers.ofString(json.replace('\'', '"'))));
  }

  ApiReply delete(String path) {
    return client.delete(project.path("analytics/" + path));
  }

  JsonNode awaitState(String path, String state) {
    return await()
        .atMost(Duration.ofMinutes(2))
        .pollInterval(Duration.ofMillis(25))
        .until(
            () -> get(path).expect(200).json(),
            json -> json.required("state").asText().equals(state));
  }

  void postAnError() {
    client.submit(project, Map.of("type", "error", "message", "Oops"));
  }
}
